-- One row per timed communication task with the fields of its call, stored or derived. Its origin is `host`, or for a task
-- that the AI CPU issued, `expanded` (of an ordinary call) or `fused` (of an operator that also computes).
-- version: 1
-- grain: device_id, position
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS position,
    NULL::VARCHAR AS origin,
    NULL::VARCHAR AS op_name,         -- with its suffix; NULL if no call takes the task
    NULL::BIGINT AS launch,           -- tells calls of one name apart
    NULL::VARCHAR AS op_type,
    NULL::VARCHAR AS task_type,
    NULL::BIGINT AS connection_id,
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS index_id,
    NULL::VARCHAR AS group_hash,
    NULL::VARCHAR AS name,
    NULL::BIGINT AS plane_id,
    NULL::BOOLEAN AS is_master,
    NULL::BOOLEAN AS is_stray,
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS context_id,
    NULL::BIGINT AS start_ns,
    NULL::DOUBLE AS start_frac,
    NULL::DOUBLE AS duration,
    NULL::DOUBLE AS estimated_us,
    NULL::BIGINT AS src_rank,
    NULL::BIGINT AS dst_rank,
    NULL::VARCHAR AS transport,
    NULL::VARCHAR AS link_type,
    NULL::VARCHAR AS rdma_type,
    NULL::VARCHAR AS data_type,
    NULL::VARCHAR AS notify_id,
    NULL::BIGINT AS size_bytes,
    NULL::DOUBLE AS bandwidth
WHERE FALSE
