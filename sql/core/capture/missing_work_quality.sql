-- One row per kind of work that one record shows and another lacks: a launch without its task, a task without its name.
-- version: 1
-- grain: none
-- into: quality_notes
WITH launches AS (
    SELECT
        connection_id,
        start_ns,
        is_warmup,
        coalesce(starts_with(lower(item), 'hcom'), FALSE) AS is_collective
    FROM api_calls
    WHERE level = 'node' AND name = 'launch' AND connection_id IS NOT NULL
),

facts AS (
    SELECT
        min(start_ns) AS first_task_ns,
        max(start_ns) AS last_task_ns,
        coalesce(bool_or(known_id(model_id) IS NOT NULL), FALSE) AS has_graphs
    FROM rec_tasks
),

without_work AS MATERIALIZED (
    SELECT l.*
    FROM launches AS l
    ANTI JOIN rec_kernels USING (connection_id)
    ANTI JOIN rec_comm_ops USING (connection_id)
    CROSS JOIN facts AS f
    WHERE
        (l.start_ns - f.last_task_ns BETWEEN 0 AND threshold('stopping_ns')) IS NOT TRUE
        AND (NOT l.is_warmup OR l.start_ns > f.first_task_ns)
        -- The host may also have launched work for a device that was not copied with the capture.
        AND NOT EXISTS (SELECT 1 FROM rec_quality AS q WHERE q.code IN ('host_tasks_of_absent_device', 'device_unreadable'))
),

-- A graph that is loaded and never run leaves a long row of launches without work.
rows_of_launches AS (
    SELECT
        l.connection_id,
        sum(CASE WHEN w.connection_id IS NULL THEN 1 ELSE 0 END) OVER (ORDER BY l.start_ns, l.connection_id) AS worked_before
    FROM launches AS l
    LEFT JOIN without_work AS w USING (connection_id)
    WHERE (SELECT f.has_graphs FROM facts AS f)
    QUALIFY w.connection_id IS NOT NULL
),

idle_graphs AS (
    SELECT connection_id FROM rows_of_launches
    QUALIFY count(*) OVER (PARTITION BY worked_before) > 8
),

lost AS (
    SELECT
        l.connection_id,
        count(t.task_uid) AS tasks,
        -- Every collective waits for a notification.
        bool_or(l.is_collective OR contains(lower(concat(t.host_type, t.device_type)), 'notify')) AS is_collective,
        least(sum(credible_ns(t.duration)), max(t.start_ns + credible_ns(t.duration)) - min(t.start_ns)) AS duration_ns
    FROM without_work AS l
    ANTI JOIN idle_graphs USING (connection_id)
    LEFT JOIN rec_tasks AS t ON l.connection_id = t.connection_id
    GROUP BY l.connection_id
),

-- A task without an operator record counts as computing only on an AI Core: the AI CPU also drives communication.
nameless AS (
    SELECT
        t.device_id,
        t.duration,
        coalesce(t.host_type, 'UNKNOWN') <> 'UNKNOWN' AND known_id(t.model_id) IS NULL AS is_lost,
        k.task_uid IS NOT NULL AS is_kept
    FROM rec_tasks AS t
    LEFT JOIN kernel_runs AS k USING (task_uid)
    ANTI JOIN rec_comm_tasks AS c ON t.device_id = c.device_id AND t.stream_id = c.stream_id AND t.start_ns = c.start_ns
    WHERE
        t.name IS NULL AND t.is_wrapper IS NOT TRUE AND is_timed(t.start_ns, t.duration)
        AND (k.task_uid IS NOT NULL OR t.host_type = 'KERNEL_AICPU')
)

SELECT
    if(is_collective, 'comm_ops_missing', 'kernels_missing') AS code,
    'info' AS severity,
    count(*) AS count,
    if(
        is_collective,
        'Communication calls that were launched, but have no record with a time; the totals lack them.',
        'Kernels that were launched, but match no task of the device. Their records are lost, or they were still in the '
        || 'queue when the profiler stopped.'
    ) AS message,
    if(is_collective, 'comm_ops', 'kernels') AS concerns,
    CASE WHEN count(duration_ns) = count(*) THEN sum(duration_ns) END AS duration_ns
FROM lost
WHERE is_collective OR tasks = 0
GROUP BY is_collective
UNION ALL BY NAME
SELECT
    device_id,
    if(is_lost, 'kernels_without_record', 'kernels_unnamed') AS code,
    if(is_lost, 'warning', 'info') AS severity,
    count(*) AS count,
    if(
        is_lost,
        'Kernels whose operator record is lost, so they have no name. Only those on an AI Core count as computing.',
        'Kernels that count as computing but have no name, as when they or their graph were launched before profiling began.'
    ) AS message,
    'kernels' AS concerns,
    sum(whole_ns(duration)) AS duration_ns,
    is_kept
FROM nameless
WHERE is_lost OR is_kept
GROUP BY device_id, is_lost, is_kept
UNION ALL BY NAME
SELECT
    'calls_without_name' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Host calls without a name; they are kept, but cannot explain idle time.' AS message,
    'api_calls' AS concerns,
    TRUE AS is_kept
FROM api_calls
WHERE name IS NULL
