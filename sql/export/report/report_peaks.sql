-- One row per detailed device and component that the report draws, with its peak in the whole capture, whose step is NULL.
-- The first line is the allocator, if there is one. It also has a row per detailed step, with its highest reading there.
-- version: 2
-- grain: device, step, line
WITH lines AS (
    SELECT
        d.device,
        d.origin_ns,
        p.*,
        row_number() OVER (
            PARTITION BY d.device
            ORDER BY p.component = 'PTA' DESC, coalesce(p.allocated_bytes, p.reserved_bytes) DESC, p.component ASC
        ) AS line
    FROM memory_peaks AS p
    INNER JOIN report_origins AS d USING (capture_id, device_id)
    WHERE p.component <> 'PTA+GE'
    QUALIFY line <= 4
)

SELECT device, line, component, time_ns - origin_ns AS at_ns, step_id AS peak_step, allocated_bytes, reserved_bytes FROM lines
UNION ALL BY NAME
SELECT
    l.device,
    l.line,
    l.component,
    s.step_id AS step,
    arg_max(m.time_ns, (coalesce(m.allocated_bytes, m.reserved_bytes), -m.time_ns)) - l.origin_ns AS at_ns,
    max(m.allocated_bytes) AS allocated_bytes,
    max(m.reserved_bytes) AS reserved_bytes,
    s.start_ns - l.origin_ns AS step_at_ns,
    s.duration_ns AS step_ns
FROM lines AS l
INNER JOIN steps AS s ON l.capture_id = s.capture_id AND l.device_id = s.device_id
SEMI JOIN report_steps AS r ON s.step_id = r.step AND r.is_detailed
INNER JOIN memory_samples AS m ON l.capture_id = m.capture_id AND l.device_id = m.device_id AND l.component = m.component
WHERE l.line = 1 AND m.time_ns BETWEEN s.start_ns AND s.end_ns AND coalesce(m.allocated_bytes, m.reserved_bytes) IS NOT NULL
GROUP BY l.device, l.line, l.component, l.origin_ns, s.step_id, s.start_ns, s.duration_ns
