-- One row per sub-task that the Communication layer draws.
-- version: 1
-- grain: task_uid
SELECT task_uid
FROM tasks
SEMI JOIN (SELECT * FROM comm_tasks WHERE name IS NOT NULL AND context_id IS NOT NULL) AS c
    USING (device_id, stream_id, context_id, start_ns)
WHERE context_id IS NOT NULL
