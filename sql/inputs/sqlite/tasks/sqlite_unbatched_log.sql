-- One row per logged execution on a device without batch ids, numbered within its stream, task and context.
-- version: 1
-- grain: device_id, stream_id, task_id, context_id, position
SELECT
    l.*,
    row_number() OVER (
        PARTITION BY l.device_id, l.stream_id, l.task_id, l.context_id ORDER BY l.start_time, l.row_id
    ) AS position
FROM sqlite_device_log AS l
WHERE l.device_id IN (SELECT d.device_id FROM src_devices AS d WHERE NOT d.has_batches)
