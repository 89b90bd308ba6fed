-- One row per device and kind of communication record that is set aside, unmatched or odd.
-- version: 1
-- grain: device_id, code, message
-- into: quality_notes
WITH kinds AS (
    SELECT
        device_id,
        name,
        is_timed(start_ns, duration) AS has_time,
        op_uid IS NULL OR coalesce(is_stray, FALSE) AS is_unclaimed,
        count(*) AS tasks
    FROM rec_comm_tasks
    GROUP BY ALL
)

SELECT
    device_id,
    'comm_tasks_without_operator' AS code,
    'warning' AS severity,
    sum(tasks) AS count,
    'Communication tasks that belong to no call; they are kept, with a NULL op_uid.' AS message
FROM kinds
WHERE has_time AND is_unclaimed
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'comm_tasks_without_time' AS code,
    'warning' AS severity,
    sum(tasks) AS count,
    'Communication tasks with a start of 0 or an impossible duration; they were set aside.' AS message
FROM kinds
WHERE NOT has_time
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'unknown_comm_task' AS code,
    'info' AS severity,
    sum(tasks) AS count,
    'Communication tasks of the unfamiliar name ' || name || '; they are classed by their records.' AS message
FROM kinds
WHERE NOT is_familiar_comm_task(name)
GROUP BY device_id, name
UNION ALL
SELECT
    device_id,
    'bursts_without_closer' AS code,
    'warning' AS severity,
    count(*) AS count,
    'RDMA bursts whose closing task is missing; their tasks are kept, but they count as no transfer.' AS message
FROM comm_bursts
WHERE is_first AND burst_duration IS NULL
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'comm_ops_without_time' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Communication calls with a start of 0 or an impossible duration; they were set aside.' AS message
FROM rec_comm_ops
WHERE NOT is_timed(start_ns, duration)
GROUP BY device_id
