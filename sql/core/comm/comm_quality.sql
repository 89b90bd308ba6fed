-- One row per device and kind of communication record that is unmatched or unfamiliar.
-- version: 2
-- grain: device_id, code, message
-- into: quality_notes
WITH kinds AS MATERIALIZED (
    SELECT
        device_id,
        name,
        op_uid IS NULL AS is_unclaimed,
        CASE WHEN size_bytes > 0 AND is_unknown_transport(transport) THEN transport END AS unknown_transport,
        count(*) AS tasks,
        sum(size_bytes) AS size_bytes,
        sum(duration_ns) AS duration_ns
    FROM comm_task_runs
    GROUP BY ALL
),

-- Tasks that share the launch of a call, and do what only communication does. A trace at level 0 describes none.
tasks_without_record AS (
    SELECT t.*
    FROM tasks AS t
    SEMI JOIN comm_runs AS o ON t.device_id = o.device_id AND t.connection_id = o.connection_id
    ANTI JOIN rec_comm_tasks AS c
        ON t.device_id = c.device_id AND t.stream_id = c.stream_id AND t.task_id = c.task_id AND t.start_ns = c.start_ns
    WHERE
        regexp_matches(t.task_type, '(?i)notify|dma|write.value|reduce|memcpy')
        AND NOT EXISTS (SELECT 1 FROM src_capture WHERE input_kind = 'text')
)

SELECT
    device_id,
    'comm_tasks_without_operator' AS code,
    'warning' AS severity,
    sum(tasks) AS count,
    'Communication tasks that belong to no call; they are kept, with a NULL op_uid.' AS message,
    'comm_tasks' AS concerns,
    sum(duration_ns) AS duration_ns,
    TRUE AS is_kept
FROM kinds
WHERE is_unclaimed
GROUP BY device_id
UNION ALL BY NAME
SELECT
    device_id,
    'comm_tasks_missing' AS code,
    'info' AS severity,
    count(*) AS count,
    'Tasks of a communication call whose record is lost, so its waiting, its traffic and perhaps its length are wrong.'
        AS message,
    'comm_tasks' AS concerns,
    sum(duration_ns) AS duration_ns
FROM tasks_without_record
GROUP BY device_id
UNION ALL BY NAME
SELECT
    device_id,
    'unknown_comm_task' AS code,
    'info' AS severity,
    sum(tasks) AS count,
    'Communication tasks of the unfamiliar name ' || name || '; they are classed by their records.' AS message
FROM kinds
WHERE NOT is_familiar_comm_task(name)
GROUP BY device_id, name
UNION ALL BY NAME
SELECT
    device_id,
    'unknown_transport' AS code,
    'warning' AS severity,
    sum(tasks) AS count,
    format(
        'Tasks that moved {:.1f} MB over the unfamiliar transport {}. Each counts as one transfer, but its speed cannot be judged.',
        sum(size_bytes) / 1e6, unknown_transport
    ) AS message
FROM kinds
WHERE unknown_transport IS NOT NULL
GROUP BY device_id, unknown_transport
UNION ALL BY NAME
SELECT
    device_id,
    'bursts_without_closer' AS code,
    'warning' AS severity,
    count(*) AS count,
    'RDMA bursts whose closing task is missing; their tasks are kept, but they count as no transfer.' AS message
FROM comm_bursts
WHERE is_first AND burst_duration IS NULL
GROUP BY device_id
UNION ALL BY NAME
SELECT
    device_id,
    'comm_ops_without_name' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Communication calls without a name; they keep their time, but cannot be matched across ranks.' AS message,
    'comm_ops' AS concerns,
    sum(duration_ns) AS duration_ns,
    TRUE AS is_kept
FROM comm_runs
WHERE coalesce(name, '') = ''
GROUP BY device_id
