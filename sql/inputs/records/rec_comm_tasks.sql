-- One row per execution of a task of a communication call.
-- version: 1
-- grain: device_id, position
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS position,         -- stored order; within a plane of one call, the order of execution
    NULL::BIGINT AS op_uid,           -- NULL if no call claims it
    NULL::VARCHAR AS name,            -- Memcpy, Notify_Wait, ...; N/A at level 0
    NULL::VARCHAR AS group_name,
    NULL::BIGINT AS plane_id,         -- -1 if unknown
    NULL::BOOLEAN AS is_master,       -- NULL where the input does not say
    NULL::BOOLEAN AS is_aicpu,
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS context_id,
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS start_ns,
    NULL::DOUBLE AS start_frac,
    NULL::DOUBLE AS duration,
    NULL::DOUBLE AS estimated_us,
    NULL::BIGINT AS src_rank,         -- both ranks are local to the group
    NULL::BIGINT AS dst_rank,
    NULL::VARCHAR AS transport,
    NULL::VARCHAR AS link_type,
    NULL::VARCHAR AS rdma_type,
    NULL::VARCHAR AS data_type,
    NULL::VARCHAR AS notify_id,
    NULL::BIGINT AS size_bytes,
    NULL::DOUBLE AS bandwidth,        -- GB/s
    NULL::BIGINT AS expansion_id,     -- its row in rec_comm_expansions, if the AI CPU issued it for an ordinary call
    NULL::BOOLEAN AS is_stray         -- issued outside every call: the vendor gives it to the next one, or drops it
WHERE FALSE
