-- One row per detailed device and component that the report draws. The first line is the allocator, if there is one.
-- version: 1
-- grain: device, line
SELECT
    d.device,
    row_number() OVER (
        PARTITION BY d.device ORDER BY p.component = 'PTA' DESC, coalesce(p.allocated_bytes, p.reserved_bytes) DESC, p.component ASC
    ) AS line,
    p.component,
    p.time_ns - d.origin_ns AS at_ns,
    p.step_id AS step,
    p.allocated_bytes,
    p.reserved_bytes
FROM memory_peaks AS p
INNER JOIN report_origins AS d USING (capture_id, device_id)
WHERE p.component <> 'PTA+GE'
QUALIFY line <= 4
