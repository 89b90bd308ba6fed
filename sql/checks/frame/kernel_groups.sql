-- One row per group of like kernels: the same operator, core, shapes, data types and blocks.
-- version: 1
-- grain: device_id, group_id
-- scope: private
SELECT
    device_id,
    group_id,
    any_value(operator) AS operator,
    any_value(core_type) AS core_type,
    any_value(input_shapes) AS input_shapes,
    any_value(input_data_types) AS input_data_types,
    any_value(block_num) AS block_num,
    count(*) AS runs,
    sum(duration_ns)::BIGINT AS total_ns,
    max(duration_ns) AS longest_ns,
    min(step_id) AS first_step,
    max(step_id) AS last_step
FROM grouped_kernels
GROUP BY device_id, group_id
