-- One row per line of report_peaks and sliver of time, with the most memory held in it, and the last reading.
-- version: 2
-- grain: device, line, at_ns
WITH samples AS (
    SELECT
        p.device,
        p.line,
        m.time_ns - d.origin_ns AS at_ns,
        m.allocated_bytes,
        m.reserved_bytes
    FROM memory_samples AS m
    INNER JOIN report_origins AS d USING (capture_id, device_id)
    INNER JOIN report_peaks AS p ON d.device = p.device AND m.component = p.component AND p.step IS NULL
    WHERE NOT m.is_warmup
),

-- The first line sets the time that is drawn: the others are read long before and after the work.
spans AS (
    SELECT
        device,
        min(at_ns) AS first_ns,
        max(at_ns) AS last_ns,
        least(600, 6000 // count(*) OVER ()) AS slivers
    FROM samples
    WHERE line = 1
    GROUP BY device
)

SELECT
    m.device,
    m.line,
    min(m.at_ns) AS at_ns,
    max(m.allocated_bytes) AS allocated_bytes,
    max(m.reserved_bytes) AS reserved_bytes,
    arg_max(m.allocated_bytes, m.at_ns) AS last_allocated_bytes,
    arg_max(m.reserved_bytes, m.at_ns) AS last_reserved_bytes
FROM samples AS m
INNER JOIN spans AS s ON m.device = s.device
WHERE m.at_ns BETWEEN s.first_ns AND s.last_ns
GROUP BY m.device, m.line, floor(s.slivers / if(m.line = 1, 1, 4) * ((m.at_ns - s.first_ns) / (s.last_ns - s.first_ns + 1)))
