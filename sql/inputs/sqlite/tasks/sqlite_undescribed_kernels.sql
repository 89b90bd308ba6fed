-- One row per kernel launch that ran on a device without any operator record. It keeps its time, and has no name.
-- version: 1
-- grain: task_uid
-- into: rec_kernels
SELECT
    task_uid,
    device_id,
    stream_id,
    task_id,
    batch_id,
    context_id,
    model_id,
    connection_id,
    start_ns,
    start_frac,
    duration,
    host_type
FROM sqlite_tasks
WHERE
    device_id NOT IN (SELECT DISTINCT i.device_id FROM src_task_info AS i WHERE i.device_id IS NOT NULL)
    AND starts_with(host_type, 'KERNEL_')
    AND NOT is_wrapper
