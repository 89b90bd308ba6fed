-- One row per capture that the report lists.
-- version: 1
-- grain: position
SELECT
    c.capture_id,
    c.path,
    c.input_kind,
    c.host,
    c.level,
    c.cann_version,
    c.start_ns,
    min(d.rank) AS rank,
    min(d.chip) AS chip,
    count(d.device_id) AS devices,
    count(*) OVER () AS all_rows,
    row_number() OVER (ORDER BY min(d.rank), c.capture_id) AS position
FROM captures AS c
LEFT JOIN devices AS d ON c.capture_id = d.capture_id
GROUP BY c.capture_id, c.path, c.input_kind, c.host, c.level, c.cann_version, c.start_ns
ORDER BY position
LIMIT 16
