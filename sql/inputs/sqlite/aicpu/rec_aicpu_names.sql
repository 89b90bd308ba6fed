-- One row per AI CPU task that an operator record names, whether it ran or not. The earliest record wins.
-- version: 1
-- grain: device_id, stream_id, task_id, batch_id
SELECT
    device_id,
    stream_id,
    task_id,
    batch_id,
    arg_min(op_name, (timestamp, row_id)) AS name
FROM src_task_info
WHERE task_type = 'AI_CPU'
GROUP BY device_id, stream_id, task_id, batch_id
