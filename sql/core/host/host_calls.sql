-- One row per host call that has a time: `api_calls`, before it is nested.
-- version: 2
-- grain: call_uid
-- scope: private
-- inline: true
WITH calls AS (
    SELECT
        * EXCLUDE (call_stack),
        NULL::BIGINT AS device_id
    FROM rec_calls
)

SELECT
    call_uid,
    level,
    name,
    thread_id,
    known_id(connection_id) AS connection_id,
    start_ns,
    duration_ns,
    end_ns,
    nullif(item_id, '0') AS item,
    input_shapes,
    stack_id,
    known_count(sequence_number) AS sequence_number,
    is_warmup
FROM timed(calls)
