-- One row per run of a layer. What a backward layer computes again is a row of its own, with the phase recompute.
-- version: 1
-- grain: device_id, step_id, pass_id, phase, layer
SELECT
    device_id,                                          -- NPU number on its host
    step_id,                                            -- NULL between steps
    pass_id,                                            -- as in kernel_parts
    phase,                                              -- forward, recompute or backward
    microbatch,                                         -- from 0 in each step
    layer,                                              -- from 0 among the layers that this device runs
    coalesce(bool_or(block = 'moe'), FALSE) AS is_moe,  -- it has experts
    CAST(sum(kernels) AS BIGINT) AS kernels,            -- how many it ran, on all streams
    CAST(sum(kernel_ns) AS BIGINT) AS kernel_ns,        -- their summed durations
    CAST(sum(exchange_ns) AS BIGINT) AS exchange_ns,    -- the part of kernel_ns in kernels that communicate, such as dispatch
    CAST(sum(expert_ns) AS BIGINT) AS expert_ns,        -- the part in the experts' grouped matmuls; NULL without any
    min(start_ns) AS start_ns,                          -- of its first kernel, ns since the epoch
    max(end_ns) - min(start_ns) AS duration_ns,         -- until its last kernel ends, with communication and idle time
    if(phase = 'backward', NULL, arg_min(tokens, start_ns)) AS tokens,  -- rows of its first matmul; NULL backward and without shapes
    TRY_CAST(sum(flops) AS BIGINT) AS flops,            -- of the kernels whose shapes tell them
    sum(known_ns) / nullif(sum(cube_ns), 0) AS coverage  -- share of its cube kernels' time whose FLOPs are known
FROM part_totals
WHERE layer IS NOT NULL
GROUP BY device_id, step_id, pass_id, phase, microbatch, layer
