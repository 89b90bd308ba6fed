-- One row per row that AcsqTask would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_acsq_task
-- inline: true
SELECT
    row_id,
    device_id,
    stream_id,
    task_id,
    whole_ns(e.start_time) AS start_time,
    e.start_time - whole_ns(e.start_time) AS start_time_frac,
    e.end_time - e.start_time AS task_time,
    CAST(task_type AS VARCHAR) AS task_type
FROM raw_executions AS e
WHERE context_id IS NULL
