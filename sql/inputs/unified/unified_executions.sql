-- One row per row of TASK, with its place in the capture.
-- version: 1
-- grain: task_uid
WITH types AS (
    SELECT
        id AS task_type,
        value AS type_name,
        is_device_type(value) AS is_device_type
    FROM src_db_strings
    WHERE id IN (SELECT DISTINCT t.task_type FROM src_db_tasks AS t)
),

-- TASK has no batch id, so the connection id tells apart two tasks with the same task id.
with_subtasks AS (
    SELECT DISTINCT
        device_id,
        stream_id,
        task_id,
        connection_id,
        no_id() AS context_id,
        TRUE AS is_wrapper
    FROM src_db_tasks AS t
    WHERE t.context_id <> no_id()
)

SELECT
    row_number() OVER (ORDER BY device_id, t.start_ns, stream_id, task_id, context_id, t.row_id) AS task_uid,
    device_id,
    t.global_task_id,
    stream_id,
    task_id,
    coalesce(context_id, no_id()) AS context_id,
    t.model_id,
    connection_id,
    start_within(instant(t.start_ns, 0), elapsed(t.start_ns, t.end_ns), rec_window) AS start_ns,
    elapsed(t.start_ns, t.end_ns) AS duration,
    -- TASK stores one type: that of the launch or, if the launch has none that says much, that of the device's log.
    CASE WHEN NOT y.is_device_type THEN y.type_name ELSE 'UNKNOWN' END AS host_type,
    CASE WHEN y.is_device_type THEN y.type_name END AS device_type,
    coalesce(w.is_wrapper, FALSE) AS is_wrapper
FROM src_db_tasks AS t
LEFT JOIN with_subtasks AS w USING (device_id, stream_id, task_id, connection_id, context_id)
LEFT JOIN types AS y USING (task_type)
CROSS JOIN rec_window
