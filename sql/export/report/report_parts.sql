-- One row per detailed device, step and part of the model: a block in a detailed step, or the mean run of a layer in a drawn
-- one. A NULL step is the mean of all steps, as in `ascendql model`.
-- version: 1
-- grain: device, step, phase, block, layer
WITH parts AS (
    SELECT capture_id, device_id, phase, block, kernels, kernel_ns, flops FROM model_blocks
    UNION ALL BY NAME
    SELECT capture_id, device_id, phase, layer, kernels, kernel_ns, duration_ns, flops, is_slower FROM model_layers
    UNION ALL BY NAME
    SELECT b.capture_id, b.device_id, b.step_id AS step, b.phase, b.block, b.kernels, b.kernel_ns, b.flops FROM blocks AS b
    SEMI JOIN report_steps AS s ON b.step_id = s.step AND s.is_detailed
    UNION ALL BY NAME
    SELECT
        l.capture_id,
        l.device_id,
        l.step_id AS step,
        l.phase,
        l.layer,
        quantile_disc(l.kernels, 0.5) AS kernels,
        CAST(avg(l.kernel_ns) AS BIGINT) AS kernel_ns,
        CAST(avg(l.duration_ns) AS BIGINT) AS duration_ns,
        avg(l.flops) AS flops
    FROM layers AS l
    SEMI JOIN report_steps AS s ON l.step_id = s.step AND s.is_drawn
    GROUP BY l.capture_id, l.device_id, l.step_id, l.phase, l.layer
)

SELECT
    d.device,
    p.* EXCLUDE (capture_id, device_id)
FROM parts AS p
INNER JOIN report_origins AS d USING (capture_id, device_id)
