-- One row per kind of data that was dropped, unmatched, repaired or missing in any capture, warnings first.
-- version: 1
-- grain: position
SELECT
    code,
    severity,
    first(message ORDER BY share DESC NULLS LAST, message ASC) AS message,
    count(DISTINCT message) AS messages,
    sum(count) AS count,
    count(DISTINCT capture_id) AS captures,
    count(*) OVER () AS all_rows,
    row_number() OVER (ORDER BY bool_or(is_severe) DESC, severity DESC, code ASC) AS position
FROM quality
GROUP BY code, severity
ORDER BY position
LIMIT 60
