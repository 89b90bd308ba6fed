-- One row per execution on a device. In every record table start_ns is since the epoch and NULL if the input has none,
-- start_frac is what rounding it took away, `duration` is in ns with its fraction, and sentinels are the vendor's.
-- version: 1
-- grain: task_uid
SELECT
    NULL::BIGINT AS task_uid,       -- rises with device and start
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS batch_id,
    NULL::BIGINT AS context_id,     -- no_id() unless it is a sub-task
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS connection_id,
    NULL::BIGINT AS start_ns,
    NULL::DOUBLE AS start_frac,
    NULL::DOUBLE AS duration,
    NULL::VARCHAR AS host_type,     -- KERNEL_AICORE, MEMCPY_ASYNC, ...; UNKNOWN without a host record
    NULL::VARCHAR AS device_type,   -- AI_CORE, SDMA_SQE, ...
    NULL::BOOLEAN AS is_wrapper,    -- it only encloses sub-tasks
    NULL::VARCHAR AS name,          -- this column and those below: as in rec_kernels; NULL for other tasks
    NULL::VARCHAR AS core_type,
    NULL::BIGINT AS block_num,
    NULL::BIGINT AS mix_block_num
WHERE FALSE
