-- One row per AI CPU task as the task scheduler saw it.
-- version: 1
-- grain: none
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS batch_id,
    NULL::BIGINT AS start_ns,
    NULL::BIGINT AS end_ns
WHERE FALSE
