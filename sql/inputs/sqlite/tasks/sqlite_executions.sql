-- One row per execution, with what the host knows of it. Times are monotonic ns. This query gives the rows of AscendTask
-- that ran; where a device has no such table, the stages sqlite_executions_by_* add rows derived from its log.
-- version: 1
-- grain: none
-- inline: true
SELECT
    device_id,
    stream_id,
    task_id,
    batch_id,
    context_id,
    model_id,
    connection_id,
    start_time,
    start_time_frac,
    duration,
    host_task_type AS host_type,
    device_task_type AS device_type
FROM src_ascend_task
WHERE start_time IS DISTINCT FROM -1
