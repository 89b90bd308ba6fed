-- One row per logged execution on a device with batch ids. One launch can have many: that is how a graph is replayed.
-- If two launches have the same task key, the execution is tied to neither of them, but keeps its time.
-- version: 1
-- grain: none
-- into: sqlite_executions
WITH launches AS (
    SELECT
        device_id,
        stream_id,
        task_id,
        batch_id,
        context_id,
        any_value(model_id) AS model_id,
        any_value(connection_id) AS connection_id,
        any_value(task_type) AS task_type
    FROM rec_host_tasks
    GROUP BY ALL
    HAVING count(*) = 1
)

SELECT
    l.device_id,
    l.stream_id,
    l.task_id,
    l.batch_id,
    l.context_id,
    coalesce(h.model_id, no_id()) AS model_id,
    coalesce(h.connection_id, -1) AS connection_id,
    l.start_time,
    l.start_time_frac,
    l.duration,
    coalesce(h.task_type, 'UNKNOWN') AS host_type,
    l.device_type
FROM sqlite_device_log AS l
LEFT JOIN launches AS h USING (device_id, stream_id, task_id, batch_id, context_id)
WHERE l.device_id IN (SELECT d.device_id FROM src_devices AS d WHERE d.has_batches)
