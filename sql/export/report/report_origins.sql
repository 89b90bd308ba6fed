-- One row per detailed device. The page counts its time from `origin_ns`, the start of its first step.
-- version: 1
-- grain: device
SELECT
    d.device,
    d.capture_id,
    d.device_id,
    min(s.start_ns) AS origin_ns
FROM report_devices AS d
LEFT JOIN steps AS s USING (capture_id, device_id)
WHERE d.is_detailed = 1
GROUP BY d.device, d.capture_id, d.device_id
