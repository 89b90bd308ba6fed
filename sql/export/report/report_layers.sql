-- One row per detailed device, drawn step, phase and layer, as a mean over its runs. A NULL step stands for all steps.
-- version: 1
-- grain: device, step, phase, layer
WITH in_steps AS (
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
),

means AS (
    SELECT capture_id, device_id, phase, layer, kernels, kernel_ns, duration_ns, flops, is_slower FROM model_layers
    UNION ALL BY NAME
    SELECT * FROM in_steps
)

SELECT
    d.device,
    m.* EXCLUDE (capture_id, device_id)
FROM means AS m
INNER JOIN report_origins AS d USING (capture_id, device_id)
