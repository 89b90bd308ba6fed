-- One row per AI CPU task that an operator record names, whether it ran or not.
-- version: 1
-- grain: device_id, stream_id, task_id, batch_id
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS batch_id,
    NULL::VARCHAR AS name
WHERE FALSE
