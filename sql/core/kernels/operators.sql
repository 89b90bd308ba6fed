-- One row per distinct operator: its name, type, blocks and tensors. Each execution in kernel_runs refers to one.
-- version: 1
-- grain: operator_id
-- scope: private
WITH distinct_records AS (
    SELECT DISTINCT
        name, op_type, core_type, host_type, op_state, hf32, block_num, mix_block_num,
        input_shapes, input_data_types, input_formats, output_shapes, output_data_types, output_formats
    FROM kernel_records
    UNION
    SELECT DISTINCT
        name, op_type, core_type, host_type, op_state, hf32, block_num, mix_block_num,
        input_shapes, input_data_types, input_formats, output_shapes, output_data_types, output_formats
    FROM timeless_kernels
)

SELECT
    operator_id,
    known_text(name) AS name,
    known_text(op_type) AS op_type,
    known_text(core_type) AS core_type,
    known_text(host_type) AS host_type,
    block_num,
    mix_block_num,
    CASE op_state WHEN '1' THEN TRUE WHEN '0' THEN FALSE END AS is_dynamic,
    CASE hf32 WHEN 'YES' THEN TRUE WHEN 'NO' THEN FALSE END AS is_hf32,
    -- Shapes are stored inside literal quotes.
    known_text(replace(input_shapes, '"', '')) AS input_shapes,
    known_text(input_data_types) AS input_data_types,
    known_text(input_formats) AS input_formats,
    known_text(replace(output_shapes, '"', '')) AS output_shapes,
    known_text(output_data_types) AS output_data_types,
    known_text(output_formats) AS output_formats
FROM with_operator_ids(distinct_records)
WHERE is_operator_kernel(name, core_type)
