-- One row per execution of a collective or point-to-point call.
-- version: 1
-- grain: op_uid
SELECT
    NULL::BIGINT AS op_uid,          -- rises with device and start
    NULL::BIGINT AS device_id,
    NULL::VARCHAR AS name,           -- with its suffix: hcom_allReduce__271_0_1
    NULL::VARCHAR AS op_type,        -- hcom_allReduce_
    NULL::VARCHAR AS group_name,     -- the group's string where it is known, else its hash
    NULL::VARCHAR AS group_hash,
    NULL::BOOLEAN AS is_aicpu,
    NULL::BIGINT AS connection_id,
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS start_ns,
    NULL::DOUBLE AS start_frac,
    NULL::DOUBLE AS duration,
    NULL::BIGINT AS stated_end_ns,   -- as in rec_kernels
    NULL::VARCHAR AS data_type,
    NULL::VARCHAR AS alg_type,
    NULL::BIGINT AS element_count,
    NULL::BIGINT AS relay,
    NULL::BIGINT AS retry,
    NULL::BIGINT AS rank_size,
    NULL::BIGINT AS index_id,        -- this and the rest may be left out: only the vendor's own tables have them
    NULL::VARCHAR AS task_type,
    NULL::BIGINT AS own_start_ns,    -- the span without its stray tasks, if it has any
    NULL::BIGINT AS own_end_ns,
    NULL::VARCHAR AS shown_data_type,  -- the vendor's timeline shows the last call with the same connection id
    NULL::VARCHAR AS shown_alg_type,
    NULL::BIGINT AS shown_count
WHERE FALSE
