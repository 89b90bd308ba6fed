-- One row per row of rec_tasks that an operator record describes, of any type.
-- version: 1
-- grain: task_uid
SELECT
    NULL::BIGINT AS task_uid,
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS batch_id,
    NULL::BIGINT AS context_id,
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS index_id,             -- iteration of the launch; 0 in a static graph, -1 outside a model
    NULL::BIGINT AS connection_id,
    NULL::BIGINT AS start_ns,
    NULL::DOUBLE AS start_frac,
    NULL::DOUBLE AS duration,
    NULL::BIGINT AS stated_end_ns,        -- where a trace ends the busy time, if that is within 2 ns of the kernel's end
    NULL::VARCHAR AS name,
    NULL::VARCHAR AS op_type,
    NULL::VARCHAR AS core_type,           -- AI_CORE, AI_VECTOR_CORE, MIX_AIC, AI_CPU, ...; N/A at level 0
    NULL::VARCHAR AS host_type,
    NULL::VARCHAR AS op_state,            -- 1 dynamic, 0 static
    NULL::VARCHAR AS hf32,                -- YES or NO
    NULL::BIGINT AS block_num,
    NULL::BIGINT AS mix_block_num,
    NULL::VARCHAR AS input_shapes,        -- with the vendor's quotes
    NULL::VARCHAR AS input_data_types,
    NULL::VARCHAR AS input_formats,
    NULL::VARCHAR AS output_shapes,
    NULL::VARCHAR AS output_data_types,
    NULL::VARCHAR AS output_formats,
    NULL::DOUBLE AS cube_utilization,     -- in percent, where the input states it
    NULL::BIGINT AS thread_id,            -- where and when the operator record says it was launched
    NULL::BIGINT AS launch_ns,
    NULL::BOOLEAN AS on_comm_stream       -- its stream only drives collectives from the AI CPU
WHERE FALSE
