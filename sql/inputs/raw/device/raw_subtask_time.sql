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
    coalesce([
        'AIC', 'AIV', NULL, 'Notify Wait', 'Notify Record', 'Write Value', 'MIX_AIC', 'MIX_AIV', 'SDMA', 'Data Context',
        'Invalidate Data Context', 'Writeback Data Context', 'AI_CPU', 'Load Context', NULL, 'DSA'
    ][task_type + 1], CAST(task_type AS VARCHAR)) AS subtask_type
FROM raw_executions AS e
WHERE context_id IS NOT NULL
