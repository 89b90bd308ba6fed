-- One row per kernel whose launch is known only from the framework.
-- version: 1
-- grain: task_uid
SELECT
    task_uid,
    call_uid
FROM launches
WHERE launch_duration_ns IS NULL
