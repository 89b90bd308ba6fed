-- One row per execution that an operator record describes.
-- version: 1
-- grain: task_uid
-- into: rec_kernels
WITH operators AS (
    SELECT
        *,
        FALSE AS on_comm_stream
    FROM src_db_kernels
    UNION ALL BY NAME
    SELECT
        *,
        TRUE AS on_comm_stream
    FROM src_db_comm_kernels
),

first_records AS (
    SELECT
        global_task_id,
        min(2 * row_id + CAST(on_comm_stream AS BIGINT)) AS record
    FROM operators
    GROUP BY global_task_id
)

SELECT
    t.* EXCLUDE (global_task_id, device_type, is_wrapper),
    0 AS start_frac,
    n.value AS name,
    op_types.value AS op_type,
    cores.value AS core_type,
    op_state_code(states.value) AS op_state,
    flags.value AS hf32,
    o.block_num,
    o.mix_block_num,
    in_shapes.value AS input_shapes,
    in_types.value AS input_data_types,
    in_formats.value AS input_formats,
    out_shapes.value AS output_shapes,
    out_types.value AS output_data_types,
    out_formats.value AS output_formats,
    o.on_comm_stream
FROM unified_executions AS t
INNER JOIN first_records AS f ON t.global_task_id = f.global_task_id
INNER JOIN operators AS o ON f.record = 2 * o.row_id + CAST(o.on_comm_stream AS BIGINT)
LEFT JOIN src_db_strings AS n ON o.name = n.id
LEFT JOIN src_db_strings AS op_types ON o.op_type = op_types.id
LEFT JOIN src_db_strings AS cores ON o.task_type = cores.id
LEFT JOIN src_db_strings AS states ON o.op_state = states.id
LEFT JOIN src_db_strings AS flags ON o.hf32 = flags.id
LEFT JOIN src_db_strings AS in_shapes ON o.input_shapes = in_shapes.id
LEFT JOIN src_db_strings AS in_types ON o.input_data_types = in_types.id
LEFT JOIN src_db_strings AS in_formats ON o.input_formats = in_formats.id
LEFT JOIN src_db_strings AS out_shapes ON o.output_shapes = out_shapes.id
LEFT JOIN src_db_strings AS out_types ON o.output_data_types = out_types.id
LEFT JOIN src_db_strings AS out_formats ON o.output_formats = out_formats.id
