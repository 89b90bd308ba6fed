-- One row per detailed device, detailed step, and kind and cause of free time. A NULL step is the whole capture.
-- version: 3
-- grain: device, step, kind, cause
WITH by_step AS (
    SELECT
        capture_id,
        device_id,
        step_id,
        kind,
        cause,
        count(*) AS count,
        sum(duration_ns) AS total_ns,
        sum(if(is_lead_in, duration_ns, 0)) AS lead_in_ns
    FROM ledger
    WHERE kind NOT IN ('computing', 'transfer', 'peer_wait', 'communication')
    GROUP BY capture_id, device_id, step_id, kind, cause
)

SELECT
    d.device,
    l.step_id AS step,
    l.kind,
    l.cause,
    sum(l.count) AS count,
    sum(l.total_ns) AS total_ns,
    sum(l.lead_in_ns) AS lead_in_ns
FROM by_step AS l
INNER JOIN report_origins AS d USING (capture_id, device_id)
GROUP BY d.device, l.kind, l.cause, ROLLUP(l.step_id)
HAVING grouping(l.step_id) = 1 OR l.step_id IN (SELECT s.step FROM report_steps AS s WHERE s.is_detailed)
