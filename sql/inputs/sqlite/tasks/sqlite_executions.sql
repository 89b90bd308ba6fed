-- One row per execution with what the host knows of it, stored or derived. Times are monotonic ns.
-- version: 1
-- grain: none
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS batch_id,
    NULL::BIGINT AS context_id,
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS connection_id,
    NULL::BIGINT AS start_time,
    NULL::DOUBLE AS start_time_frac,
    NULL::DOUBLE AS duration,
    NULL::VARCHAR AS host_type,
    NULL::VARCHAR AS device_type
WHERE FALSE
