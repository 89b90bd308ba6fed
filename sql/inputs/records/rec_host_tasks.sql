-- One row per launched task and context, whether it ran or not.
-- version: 1
-- grain: none
SELECT
    NULL::BIGINT AS row_id,
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS batch_id,
    NULL::BIGINT AS context_id,
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS request_id,
    NULL::BIGINT AS connection_id,
    NULL::BIGINT AS launch_ns,
    NULL::VARCHAR AS task_type,
    NULL::VARCHAR AS kernel_name
WHERE FALSE
