-- One row per device and check: whether it fired, was clean, or lacked its data and was skipped.
-- version: 1
-- grain: device_id, check_id
WITH verdicts AS (
    SELECT
        coalesce(c.device_id, (SELECT min(s.device_id) FROM check_scope AS s)) AS device_id,
        coalesce(c.check_id, 'unnamed') AS check_id,
        c.needs,
        FALSE AS has_fired
    FROM checks AS c
    UNION ALL
    SELECT
        device_id,
        check_id,
        NULL AS needs,
        TRUE AS has_fired
    FROM findings
)

SELECT
    device_id,             -- NPU number on its host; NULL for a capture without devices
    check_id,              -- as in findings
    CASE
        WHEN bool_or(has_fired) THEN 'fired'
        WHEN count(needs) > 0 THEN 'skipped'
        ELSE 'clean'
    END AS status,         -- fired, clean (it looked and found nothing) or skipped (it could not look)
    min(needs) AS needs    -- the data that a skipped check lacked, and the profiler option that records it
FROM verdicts
GROUP BY device_id, check_id
ORDER BY device_id, check_id
