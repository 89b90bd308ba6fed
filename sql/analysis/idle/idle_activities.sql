-- One row per host_wait gap and activity of the host. The rows of a gap add up to its length.
-- version: 1
-- grain: device_id, start_ns, activity
-- scope: private
WITH waits AS (
    SELECT * FROM gap_causes
    WHERE cause = 'host_wait'
)

SELECT
    a.device_id,
    a.start_ns,
    a.activity,
    a.duration_ns
FROM gap_activities AS a
SEMI JOIN waits USING (device_id, start_ns)
UNION ALL
SELECT
    w.device_id,
    w.start_ns,
    'unexplained' AS activity,
    w.end_ns - w.start_ns - CAST(coalesce(sum(a.duration_ns), 0) AS BIGINT) AS duration_ns
FROM waits AS w
LEFT JOIN gap_activities AS a ON w.device_id = a.device_id AND w.start_ns = a.start_ns
GROUP BY w.device_id, w.start_ns, w.end_ns
HAVING coalesce(sum(a.duration_ns), 0) < w.end_ns - w.start_ns
