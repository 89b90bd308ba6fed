-- One row per operator or range of the framework.
-- version: 1
-- grain: call_uid
-- into: stored_calls
-- inline: true
SELECT
    raw_call_uid('op', row_id) AS call_uid,
    'op' AS level,
    name,
    thread_id,
    start_ns,
    0 AS start_frac,
    end_ns - start_ns AS duration,
    sequence_number,
    input_shapes,
    stack_id
FROM src_raw_operators
