-- One row per member of each communication group that the framework's metadata lists.
-- version: 1
-- grain: group_name, local_rank
SELECT
    group_name,
    stated_group_hash(group_name) AS group_hash,
    role,  -- pp, dp_cp, tp, ...
    unnest(range(len(global_ranks))) AS local_rank,
    unnest(global_ranks) AS global_rank
FROM src_groups
