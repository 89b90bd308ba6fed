-- One row per device whose kernels `ascendql model` shows, with the figures of all its chosen steps.
-- version: 1
-- grain: capture_id, device_id
WITH chosen_steps AS (
    SELECT
        e.*,
        s.job_id,
        s.stage
    FROM efficiency AS e
    CROSS JOIN top_choices
    SEMI JOIN blocks AS b ON e.capture_id = b.capture_id AND e.device_id = b.device_id AND e.step_id = b.step_id
    LEFT JOIN rank_steps AS s ON e.capture_id = s.capture_id AND e.device_id = s.device_id AND e.step_id = s.step_id
    WHERE is_chosen(e, top_choices)
),

depths AS (
    SELECT
        capture_id,
        device_id,
        max(layer) + 1 AS layers,
        max(microbatch) + 1 AS microbatches
    FROM layers
    SEMI JOIN chosen_steps USING (capture_id, device_id, step_id)
    GROUP BY capture_id, device_id
)

SELECT
    s.capture_id,
    s.rank,
    s.device_id,
    s.job_id,
    s.stage,
    d.layers,
    d.microbatches,
    count(*) AS steps,
    CAST(avg(s.e2e_ns) AS BIGINT) AS e2e_ns,
    avg(s.flops) AS flops,
    max(s.peak_tflops) AS peak_tflops,
    max(s.peak_source) AS peak_source,
    max(s.cube_cores) AS cube_cores,
    max(s.core_mhz) AS core_mhz,
    weighted_avg(s.mfu, s.e2e_ns) AS mfu,
    weighted_avg(s.coverage, s.e2e_ns) AS coverage
FROM chosen_steps AS s
LEFT JOIN depths AS d USING (capture_id, device_id)
GROUP BY s.capture_id, s.rank, s.device_id, s.job_id, s.stage, d.layers, d.microbatches
