-- One row per member of each communication group that the framework's metadata lists.
-- version: 1
-- grain: group_name, local_rank
SELECT
    NULL::VARCHAR AS group_name,
    NULL::VARCHAR AS group_hash,
    NULL::VARCHAR AS role,        -- pp, dp_cp, tp, ...
    NULL::BIGINT AS local_rank,
    NULL::BIGINT AS global_rank
WHERE FALSE
