-- One row per detailed device, detailed step and transport that carried data. A NULL step is the whole capture.
-- version: 2
-- grain: device, step, transport
SELECT
    d.device,
    o.step_id AS step,
    t.transport,
    sum(t.size_bytes) AS size_bytes,
    sum(t.duration_ns) AS duration_ns
FROM comm_traffic AS t
INNER JOIN report_origins AS d USING (capture_id, device_id)
INNER JOIN comm_ops AS o USING (capture_id, op_uid)
WHERE NOT t.is_warmup AND t.size_bytes > 0
GROUP BY d.device, t.transport, ROLLUP(o.step_id)
HAVING grouping(o.step_id) = 1 OR o.step_id IN (SELECT s.step FROM report_steps AS s WHERE s.is_detailed)
