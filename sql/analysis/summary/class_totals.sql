-- One row per device and step, and one per device for its whole span, with the time of each class of kernel.
-- version: 1
-- grain: device_id, is_whole, step_id
-- scope: private
WITH classes AS (
    SELECT
        device_id,
        step_id,
        kernel_class,
        count(*) AS kernels,
        count(op_type) AS typed,
        count(core_type) AS placed,
        sum(duration_ns) AS total_ns
    FROM kernels
    WHERE NOT is_warmup AND NOT is_communication AND start_ns IS NOT NULL
    GROUP BY device_id, step_id, kernel_class
)

SELECT
    device_id,
    grouping(step_id) = 1 AS is_whole,
    step_id,
    sum(typed) > 0 AS has_types,
    sum(placed) > 0 AS has_core_types,
    count(*) > count(kernel_class) AND NOT coalesce(bool_or(kernel_class IN ('vector', 'other_cube')), FALSE)
        AS lacks_cores,
    sum(total_ns) FILTER (kernel_class = 'fa') AS fa_ns,
    sum(total_ns) FILTER (kernel_class = 'conv') AS conv_ns,
    sum(total_ns) FILTER (kernel_class = 'matmul') AS matmul_ns,
    sum(total_ns) FILTER (kernel_class = 'vector') AS vector_ns,
    sum(total_ns) FILTER (kernel_class = 'tensor_move') AS tensor_move_ns,
    sum(total_ns) FILTER (kernel_class = 'other_cube') AS other_cube_ns,
    sum(total_ns) FILTER (kernel_class = 'paged_attention') AS paged_attention_ns,
    sum(total_ns) FILTER (kernel_class = 'fused_comm') AS fused_comm_ns,
    sum(kernels) AS kernel_count,
    sum(kernels) FILTER (kernel_class = 'fa') AS fa_count,
    sum(kernels) FILTER (kernel_class = 'conv') AS conv_count,
    sum(kernels) FILTER (kernel_class = 'matmul') AS matmul_count,
    sum(kernels) FILTER (kernel_class = 'vector') AS vector_count,
    sum(kernels) FILTER (kernel_class = 'tensor_move') AS tensor_move_count,
    sum(kernels) FILTER (kernel_class = 'other_cube') AS other_cube_count,
    sum(kernels) FILTER (kernel_class = 'paged_attention') AS paged_attention_count,
    sum(kernels) FILTER (kernel_class = 'fused_comm') AS fused_comm_count
FROM classes
GROUP BY device_id, ROLLUP(step_id)
