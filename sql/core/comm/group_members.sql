-- One row per member of each communication group that the framework's metadata lists.
-- version: 1
-- grain: group_name, local_rank
SELECT
    group_name,                 -- the group's string
    group_hash,                 -- as in comm_ops
    known_text(role) AS role,   -- what the group is for: tp, pp, dp_cp, ...
    local_rank,                 -- the member's rank within the group
    global_rank                 -- its rank in the job
FROM rec_groups
