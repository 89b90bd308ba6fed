-- One row per kind of data that was dropped, unmatched, repaired or missing in any capture, the gravest first.
-- version: 2
-- grain: position
SELECT
    row_number() OVER (ORDER BY bool_or(is_severe) DESC, severity DESC, code ASC) AS position,
    code,
    severity,
    first(message ORDER BY share DESC NULLS LAST, message ASC) AS message,
    first(concerns ORDER BY share DESC NULLS LAST, message ASC) AS concerns,
    max(share) AS share,
    count(DISTINCT message) AS messages,
    sum(count) AS count,
    count(DISTINCT capture_id) AS captures,
    count(*) OVER () AS all_rows
FROM quality
GROUP BY code, severity
ORDER BY position
LIMIT 100
