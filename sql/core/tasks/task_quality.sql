-- One row per device and kind of task that is unmatched or unfamiliar.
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
)

SELECT
    device_id,
    'tasks_in_warmup' AS code,
    if(sum(tasks) FILTER (is_warmup) > sum(tasks) / 2, 'warning', 'info') AS severity,
    sum(tasks) FILTER (is_warmup) AS count,
    'Tasks that started before collection began; they are kept with is_warmup and left out of totals.' AS message
FROM kinds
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
HAVING NOT is_familiar_type(task_type)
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
