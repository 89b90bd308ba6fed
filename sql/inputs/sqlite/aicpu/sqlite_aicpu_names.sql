-- One row per AI CPU task in TaskInfo, with the name of its earliest row.
-- version: 1
-- grain: device_id, stream_id, task_id, batch_id
-- into: rec_aicpu_names
SELECT
    device_id,
    stream_id,
    task_id,
    batch_id,
    arg_min(op_name, (timestamp, row_id)) AS name
FROM src_task_info
WHERE task_type = 'AI_CPU'
GROUP BY device_id, stream_id, task_id, batch_id
