-- One row per kernel whose arrow starts at the framework's call: CANN's launch is unknown, as at level 0 of a text
-- export, or seems to follow the kernel, because the two clocks disagree by microseconds.
-- version: 1
-- grain: task_uid
SELECT
    task_uid,
    CASE WHEN l.launch_duration_ns IS NULL THEN l.call_uid ELSE l.operator_uid END AS call_uid
FROM launches AS l
INNER JOIN kernels AS k USING (task_uid)
WHERE l.launch_duration_ns IS NULL OR l.launch_ns > k.start_ns
