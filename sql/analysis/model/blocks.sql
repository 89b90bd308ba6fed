-- One row per device, step, phase and block of the model, summed over layers and micro-batches. They hold every kernel.
-- version: 1
-- grain: device_id, step_id, phase, block
SELECT
    device_id,                                          -- NPU number on its host
    step_id,                                            -- NULL between steps
    phase,                                              -- as in kernel_parts
    block,                                              -- as in kernel_parts
    CAST(sum(kernels) AS BIGINT) AS kernels,            -- how many ran
    CAST(sum(kernel_ns) AS BIGINT) AS kernel_ns,        -- their summed durations
    CAST(sum(exchange_ns) AS BIGINT) AS exchange_ns,    -- the part of kernel_ns in kernels that communicate, such as dispatch
    max(end_ns) AS end_ns,                              -- of its last kernel, ns since the epoch
    TRY_CAST(sum(flops) AS BIGINT) AS flops,            -- of the kernels whose shapes tell them
    sum(known_ns) / nullif(sum(cube_ns), 0) AS coverage  -- share of its cube kernels' time whose FLOPs are known
FROM part_totals
GROUP BY device_id, step_id, phase, block
