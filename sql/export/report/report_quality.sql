-- One row per kind of data that was dropped, unmatched, repaired or missing in any capture, the gravest first.
-- version: 3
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
    list(DISTINCT { 'capture_id': capture_id, 'device_id': device_id }) AS places,
    count(*) OVER () AS all_rows
FROM quality
GROUP BY code, severity
ORDER BY position
LIMIT 100
