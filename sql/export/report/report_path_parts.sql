-- One row per detailed step, device and kind of work on the critical path, among those that take longest.
-- version: 1
-- grain: job_id, step, device, kind, name
SELECT
    p.job_id,
    p.step_id AS step,
    d.device,
    p.kind,
    p.name,
    count(*) AS count,
    CAST(sum(p.duration_ns) AS BIGINT) AS total_ns,
    total_ns / sum(sum(p.duration_ns)) OVER (PARTITION BY p.job_id, p.step_id) AS share
FROM critical_path AS p
INNER JOIN report_devices AS d USING (capture_id, device_id)
SEMI JOIN report_strips AS t ON p.job_id = t.job_id AND p.step_id = t.step_id
GROUP BY p.job_id, p.step_id, d.device, p.kind, p.name
QUALIFY row_number() OVER (PARTITION BY p.job_id, p.step_id ORDER BY total_ns DESC, d.device ASC, p.kind ASC, p.name ASC) <= 100
