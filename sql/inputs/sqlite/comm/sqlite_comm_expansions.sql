-- One row per execution of an ordinary call that the AI CPU expanded.
-- version: 1
-- grain: expansion_id
-- into: rec_comm_expansions
-- inline: true
SELECT
    call_id AS expansion_id,
    device_id,
    op_name AS name,
    group_hash,
    start_ns,
    start_frac,
    duration
FROM sqlite_comm_calls
WHERE origin = 'expanded'
