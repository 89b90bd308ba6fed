-- One row per device and kind of task that is set aside, unmatched or odd.
-- version: 1
-- grain: device_id, code, message
-- into: quality_notes
WITH kinds AS MATERIALIZED (
    SELECT
        device_id,
        task_type,
        is_warmup,
        host_task_type IS NULL AS is_unlaunched,
        count(*) AS tasks
    FROM tasks
    GROUP BY ALL
),

on_streams AS (
    SELECT
        device_id,
        end_ns,
        lead(end_ns, 3) OVER (PARTITION BY device_id, stream_id ORDER BY task_uid) AS third_next_end_ns
    FROM tasks
    WHERE context_id IS NULL AND stream_id IS NOT NULL AND NOT is_wrapper
)

SELECT
    device_id,
    'tasks_without_time' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Tasks with a start of 0 or an impossible duration; they were set aside.' AS message
FROM rec_tasks
WHERE NOT is_timed(start_ns, duration)
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'tasks_in_warmup' AS code,
    'info' AS severity,
    sum(tasks) AS count,
    'Tasks that started before collection began; they are kept with is_warmup and left out of totals.' AS message
FROM kinds
WHERE is_warmup
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'tasks_without_host_record' AS code,
    'info' AS severity,
    sum(tasks) AS count,
    'Tasks that match no single launch on the host; they keep their time.' AS message
FROM kinds
WHERE is_unlaunched AND EXISTS (SELECT 1 FROM src_capture WHERE input_kind IN ('sqlite', 'raw'))
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'unknown_task_type' AS code,
    'info' AS severity,
    sum(tasks) AS count,
    'Tasks of the unfamiliar type ' || task_type || '; they are classed by their records.' AS message
FROM kinds
GROUP BY device_id, task_type
-- Without min(), DuckDB matches the type once per task.
HAVING NOT is_familiar_type(min(task_type))
UNION ALL
SELECT
    device_id,
    'tasks_covering_later_ones' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Tasks whose duration covers several later tasks of their stream; their end was probably misrecorded.' AS message
FROM on_streams
WHERE end_ns > third_next_end_ns
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'host_tasks_never_ran' AS code,
    'info' AS severity,
    count(*) AS count,
    'Tasks that were launched, but that the device never reported.' AS message
FROM host_tasks
WHERE executions = 0
GROUP BY device_id
