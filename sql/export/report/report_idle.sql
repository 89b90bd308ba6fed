-- One row per cause of idle time and, where the host launched late, per activity of the host.
-- version: 1
-- grain: position
SELECT
    cause,
    CASE WHEN cause = 'host_wait' THEN host_activity END AS activity,
    count(*) AS count,
    sum(duration_ns) AS total_ns,
    sum(duration_ns) / sum(sum(duration_ns)) OVER () AS share,
    max(duration_ns) AS max_ns,
    arg_max(host_call, (duration_ns, -start_ns)) AS longest_call,
    row_number() OVER (ORDER BY sum(duration_ns) DESC, cause ASC, activity ASC) AS position
FROM idle_gaps
SEMI JOIN (SELECT * FROM overall WHERE free_ns IS NOT NULL) AS timed USING (capture_id, device_id)
GROUP BY cause, activity
