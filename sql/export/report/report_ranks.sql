-- One row per listed device: its place in its job, and what holds for it over all steps.
-- version: 1
-- grain: device
WITH chips AS (
    SELECT
        capture_id,
        device_id,
        weighted_avg(mfu, e2e_ns) AS mfu,
        weighted_avg(coverage, e2e_ns) AS coverage,
        max(peak_tflops) AS peak_tflops,
        max(memory_gbps) AS memory_gbps,
        max(cube_cores) AS cube_cores
    FROM efficiency
    WHERE e2e_ns > 0
    GROUP BY capture_id, device_id
),

bubbles AS (
    SELECT
        capture_id,
        device_id,
        sum(bubble_ns) AS bubble_ns
    FROM step_overall
    GROUP BY capture_id, device_id
)

SELECT
    d.device,
    c.job_id,
    c.host,
    g.stage,
    g.reason,
    g.is_slow,
    -- The sum over the others can exceed the length of the job.
    g.caused_wait_ns / nullif(count(*) OVER (PARTITION BY c.job_id) - 1, 0) AS caused_wait_ns,
    g.clock_offset_ns,
    b.bubble_ns,
    e.mfu,
    e.coverage,
    e.peak_tflops,
    e.memory_gbps,
    e.cube_cores
FROM report_devices AS d
INNER JOIN captures AS c USING (capture_id)
LEFT JOIN stragglers AS g USING (capture_id, device_id)
LEFT JOIN chips AS e USING (capture_id, device_id)
LEFT JOIN bubbles AS b USING (capture_id, device_id)
