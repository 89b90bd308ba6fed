-- One row per execution of an ordinary call that the AI CPU expanded into tasks. The vendor names it on its own.
-- version: 1
-- grain: expansion_id
-- inline: true
SELECT
    call_id AS expansion_id,  -- no op_uid has the same number
    device_id,
    op_name AS name,
    group_hash,
    start_ns,
    start_frac,
    duration
FROM sqlite_comm_calls
WHERE origin = 'expanded'
