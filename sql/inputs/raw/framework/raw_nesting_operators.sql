-- One row per operator that takes part in the nesting of its thread. One that ends on another thread does not.
-- version: 1
-- grain: call_uid
-- inline: true
SELECT
    raw_call_uid('op', row_id) AS call_uid,
    name,
    thread_id,
    start_ns,
    end_ns
FROM src_raw_operators
WHERE end_thread_id IN (thread_id, 0)
