-- One row per detailed device and drawn step. On the timeline, `zero_ns` of the device's clock is the start of the step on
-- the first of its job's detailed devices.
-- version: 1
-- grain: device, step_id
WITH spans AS (
    SELECT
        l.capture_id,
        l.device_id,
        l.step_id,
        min(l.start_ns) AS start_ns,
        max(l.end_ns) AS end_ns
    FROM ledger AS l
    SEMI JOIN report_steps AS s ON l.step_id = s.step AND s.is_drawn
    GROUP BY l.capture_id, l.device_id, l.step_id
)

SELECT
    d.device,
    r.job_id,
    s.*,
    coalesce(r.clock_offset_ns, 0) AS offset_ns,
    min(s.start_ns - offset_ns) OVER (PARTITION BY r.job_id, s.step_id) + offset_ns AS zero_ns,
    count(*) OVER () AS strips
FROM spans AS s
INNER JOIN report_origins AS d USING (capture_id, device_id)
INNER JOIN report_ranks AS r ON d.device = r.device
