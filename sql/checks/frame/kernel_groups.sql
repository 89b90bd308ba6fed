-- One row per group of like kernels: the same operator, core, shapes, data types, blocks and busiest pipe.
-- version: 1
-- grain: device_id, group_id
-- scope: private
SELECT
    k.device_id,
    k.group_id,
    any_value(k.operator) AS operator,
    any_value(k.core_type) AS core_type,
    any_value(k.input_shapes) AS input_shapes,
    any_value(k.input_data_types) AS input_data_types,
    any_value(k.input_formats) AS input_formats,
    any_value(k.block_num) AS block_num,
    any_value(k.bound_pipe) AS bound_pipe,
    count(*) AS runs,
    sum(k.duration_ns)::BIGINT AS total_ns,
    max(k.duration_ns) AS longest_ns,
    min(k.step_id) AS first_step,
    max(k.step_id) AS last_step,
    -- Summed in whole nanoseconds, which gives the same ratio in any order.
    sum((k.bound_ratio * k.duration_ns)::BIGINT) / nullif(total_ns, 0) AS busy_ratio,
    sum(
        CASE WHEN p.is_possible THEN (greatest(p.aic_mac_ratio, p.aiv_vec_ratio) * k.duration_ns)::BIGINT END
    ) / nullif(total_ns, 0) AS arithmetic_ratio,
    sum(
        CASE WHEN p.is_possible AND p.is_vector THEN ((p.aiv_mte2_ratio + p.aiv_mte3_ratio) * k.duration_ns)::BIGINT END
    ) / nullif(total_ns, 0) AS vector_move_ratio
FROM grouped_kernels AS k
LEFT JOIN kernel_pipes AS p ON k.task_uid = p.task_uid
GROUP BY k.device_id, k.group_id
