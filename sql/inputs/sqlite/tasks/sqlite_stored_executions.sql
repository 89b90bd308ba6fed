-- One row per row of AscendTask that ran.
-- version: 1
-- grain: none
-- into: sqlite_executions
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
