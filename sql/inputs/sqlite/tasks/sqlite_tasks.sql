-- One row per execution, with its operator if TaskInfo has the task key.
-- version: 1
-- grain: task_uid
-- into: rec_tasks
WITH with_subtasks AS (
    SELECT DISTINCT
        device_id,
        stream_id,
        task_id,
        batch_id,
        no_id() AS context_id,
        TRUE AS is_wrapper
    FROM sqlite_executions AS e
    WHERE e.context_id <> no_id()
),

type_names AS (
    SELECT
        device_id,
        CAST(generate_subscripts(log_type_names(chip_id), 1) - 1 AS VARCHAR) AS device_type,
        unnest(log_type_names(chip_id)) AS name
    FROM src_devices
),

-- The sort comes before the join with the operators, whose names would double the width of each row.
numbered_executions AS (
    SELECT
        *,
        row_number() OVER (ORDER BY device_id, start_time, stream_id, task_id, context_id, duration) AS task_uid
    FROM sqlite_executions
)

SELECT
    e.task_uid,
    device_id,
    stream_id,
    task_id,
    batch_id,
    context_id,
    e.model_id,
    e.connection_id,
    start_within(instant(e.start_time, c.wall_offset_ns), e.duration, rec_window) AS start_ns,
    e.start_time_frac AS start_frac,
    e.duration,
    e.host_type,
    coalesce(n.name, e.device_type) AS device_type,
    coalesce(w.is_wrapper, FALSE) AS is_wrapper,
    o.op_name AS name,
    o.task_type AS core_type,
    o.block_num,
    o.mix_block_num
FROM numbered_executions AS e
LEFT JOIN with_subtasks AS w USING (device_id, stream_id, task_id, batch_id, context_id)
LEFT JOIN sqlite_operators AS o USING (device_id, stream_id, task_id, batch_id, context_id)
LEFT JOIN type_names AS n USING (device_id, device_type)
CROSS JOIN src_capture AS c
CROSS JOIN rec_window
