-- One row per capture that the report lists.
-- version: 2
-- grain: position
SELECT
    row_number() OVER (ORDER BY min(d.rank), c.capture_id) AS position,
    c.path,
    c.input_kind,
    c.host,
    c.level,
    min(d.rank) AS rank,
    min(d.chip) AS chip,
    count(*) OVER () AS all_rows
FROM captures AS c
LEFT JOIN devices AS d ON c.capture_id = d.capture_id
GROUP BY c.capture_id, c.path, c.input_kind, c.host, c.level
ORDER BY position
LIMIT 256
