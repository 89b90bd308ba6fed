-- One row per kernel. One that only the trace has keeps its name and time.
-- version: 1
-- grain: task_uid
-- into: rec_kernels
WITH vocabulary AS (
    -- Older traces call vector kernels AI_CORE too.
    SELECT bool_or(task_type = 'AI_VECTOR_CORE') AS tells_cores_apart FROM text_trace_tasks
)

SELECT
    e.* EXCLUDE (table_row, trace_row, disagreement, is_kernel, device_type),
    0 AS start_frac,
    coalesce(k.name, t.name) AS name,
    coalesce(k.op_type, 'N/A') AS op_type,
    CASE
        WHEN k.row_id IS NOT NULL THEN coalesce(k.core_type, 'N/A')
        WHEN e.device_type IN ('AI_VECTOR_CORE', 'MIX_AIC', 'MIX_AIV', 'AI_CPU', 'DSA_SQE') THEN e.device_type
        WHEN e.device_type = 'AI_CORE' AND v.tells_cores_apart THEN e.device_type
        ELSE 'N/A'
    END AS core_type,
    op_state_code(k.op_state) AS op_state,
    k.hf32,
    k.block_num,
    k.mix_block_num,
    k.input_shapes,
    k.input_data_types,
    k.input_formats,
    k.output_shapes,
    k.output_data_types,
    k.output_formats,
    k.cube_utilization,
    FALSE AS on_comm_stream
FROM text_executions AS e
LEFT JOIN src_csv_kernels AS k ON e.table_row = k.row_id
LEFT JOIN text_trace_tasks AS t ON e.trace_row = t.row_id
CROSS JOIN vocabulary AS v
WHERE e.is_kernel
