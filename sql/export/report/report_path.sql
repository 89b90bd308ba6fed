-- One row per stay of a drawn step's critical path on one device. Of very many, the longest are kept.
-- version: 1
-- grain: none
WITH zeros AS (
    SELECT
        job_id,
        step_id,
        min(zero_ns - offset_ns) AS zero_ns
    FROM report_strips
    GROUP BY job_id, step_id
),

stretches AS (
    SELECT
        p.job_id,
        p.step_id,
        d.device,
        p.start_ns - coalesce(r.clock_offset_ns, 0) - z.zero_ns AS at_ns,
        p.duration_ns,
        p.position - row_number() OVER (PARTITION BY p.job_id, p.step_id, d.device ORDER BY p.position) AS stay
    FROM critical_path AS p
    INNER JOIN zeros AS z USING (job_id, step_id)
    INNER JOIN report_devices AS d USING (capture_id, device_id)
    INNER JOIN report_ranks AS r ON d.device = r.device
)

SELECT
    step_id AS step,
    job_id,
    min(at_ns) AS at_ns,
    device,
    CAST(sum(duration_ns) AS BIGINT) AS duration_ns
FROM stretches
GROUP BY job_id, step_id, device, stay
ORDER BY duration_ns DESC, step ASC, at_ns ASC, device ASC
LIMIT 4000
