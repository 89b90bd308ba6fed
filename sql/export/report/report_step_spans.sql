-- One row per detailed device and detailed step: when the step begins and ends.
-- version: 1
-- grain: device, step
SELECT
    d.device,
    s.step_id AS step,
    s.start_ns - d.origin_ns AS at_ns,
    s.duration_ns
FROM steps AS s
INNER JOIN report_origins AS d USING (capture_id, device_id)
SEMI JOIN report_steps AS r ON s.step_id = r.step AND r.is_detailed
