-- One row per job and communication group in which a loaded rank made a call.
-- version: 1
-- grain: job_id, group_name, group_hash
SELECT
    job_id,                                                -- its row in jobs
    group_name,                                            -- the group's string where it is known, else its hash
    group_hash,                                            -- as in comm_ops
    min(role) AS role,                                     -- what it is for: tp, pp, dp_cp, ...; needs the framework's metadata
    max(size) AS size,                                     -- its number of ranks; where only links tell, a lower bound
    count(*) AS ranks_loaded,                              -- how many of them are in this result
    count(*) >= max(size) AS is_complete,                  -- all its ranks are; NULL if the size is unknown
    string_agg(rank, ',' ORDER BY rank) AS ranks,          -- the loaded ranks
    bool_and(is_p2p) AS is_p2p,                            -- all its calls are point to point
    max(calls) AS calls                                    -- calls of the rank that made the most
FROM member_groups
GROUP BY job_id, group_name, group_hash
ORDER BY job_id, group_name, group_hash
