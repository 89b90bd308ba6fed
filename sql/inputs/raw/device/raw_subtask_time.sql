-- One row per row that SubtaskTime would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_subtask_time
-- inline: true
SELECT
    row_id,
    device_id,
    stream_id,
    task_id,
    context_id AS subtask_id,
    whole_ns(e.start_time) AS start_time,
    e.start_time - whole_ns(e.start_time) AS start_time_frac,
    whole_ns(e.end_time) AS end_time,
    e.end_time - whole_ns(e.end_time) AS end_time_frac,
    task_type AS subtask_type
FROM raw_executions AS e
WHERE context_id IS NOT NULL
