-- One row per task in the trace. A kernel's slice is named after its operator, and any other slice after its task type.
-- version: 1
-- grain: row_id
WITH task_slices AS (
    SELECT
        * EXCLUDE (args),
        from_json(
            args,
            '{"Task Type": "VARCHAR", "Physic Stream Id": "BIGINT", "Stream Id": "BIGINT", "Task Id": "BIGINT",
            "Batch Id": "BIGINT", "Subtask Id": "BIGINT", "Model Id": "BIGINT", "connection_id": "BIGINT"}'
        ) AS a
    FROM text_slices
    WHERE kind = 'task'
)

SELECT
    s.row_id,
    d.device_id,
    s.pid,
    s.tid,
    coalesce(s.a['Physic Stream Id'], s.a['Stream Id'], s.tid) AS stream_id,
    s.a['Task Id'] AS task_id,
    s.a['Batch Id'] AS batch_id,
    s.a['Subtask Id'] AS context_id,
    s.a['Model Id'] AS model_id,
    s.a['connection_id'] AS connection_id,
    s.start_ns,
    s.duration,
    s.name,
    s.a['Task Type'] AS task_type,
    coalesce(is_kernel_type(task_type) AND s.name <> task_type AND NOT starts_with(s.name, 'KERNEL_'), FALSE) AS is_kernel
FROM task_slices AS s
LEFT JOIN text_process_devices AS d USING (pid)
