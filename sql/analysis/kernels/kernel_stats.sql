-- One row per device, operator type, core type and input shapes.
-- version: 1
-- grain: device_id, op_type, core_type, input_shapes
WITH keyed AS (
    SELECT
        device_id,
        op_type,
        core_type,
        input_shapes,
        duration_ns,
        bound_pipe,
        bound_ratio,
        flops
    FROM kernels
    WHERE NOT is_warmup
)

SELECT
    device_id,      -- NPU number on its host
    op_type,        -- such as MatMulV2; NULL at level 0
    core_type,      -- AI_CORE, AI_VECTOR_CORE, MIX_AIC, MIX_AIV, AI_CPU, ...; NULL at level 0
    input_shapes,   -- tensors are separated by semicolons, dimensions by commas
    count,          -- executions
    total_ns,       -- their summed durations
    total_ns / nullif(sum(total_ns) OVER (PARTITION BY device_id), 0) AS share,  -- of the device's kernel time, 0 to 1
    min_ns,         -- the shortest
    median_ns,      -- the middle duration
    p95_ns,         -- 95th percentile, interpolated
    max_ns,         -- the longest
    bound_pipe,     -- the pipe that limits most of this time; NULL without usable counters
    bound_ratio,    -- how busy that pipe was in the kernels that it limits, 0 to 1, weighted by time
    tflops          -- achieved by its kernels that have flops, in 10^12 operations a second
FROM kernel_figures(keyed)
ORDER BY device_id ASC, total_ns DESC, op_type ASC, core_type ASC, input_shapes ASC
