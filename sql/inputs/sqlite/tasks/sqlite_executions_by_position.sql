-- One row per logged execution on a device without batch ids. The k-th launch of a task id has its k-th execution.
-- version: 1
-- grain: none
-- into: sqlite_executions
WITH numbered_log AS (
    SELECT
        l.*,
        row_number() OVER (
            PARTITION BY l.device_id, l.stream_id, l.task_id, l.context_id ORDER BY l.start_time, l.row_id
        ) AS position
    FROM sqlite_device_log AS l
    WHERE l.device_id IN (SELECT d.device_id FROM src_devices AS d WHERE NOT d.has_batches)
),

runs AS (
    SELECT
        device_id,
        stream_id,
        task_id,
        context_id,
        count(*) AS run_count
    FROM numbered_log
    GROUP BY ALL
),

launches_with_counts AS (
    SELECT
        h.*,
        r.run_count,
        count(*) OVER (PARTITION BY h.device_id, h.stream_id, h.task_id, h.context_id) AS launch_count
    FROM rec_host_tasks AS h
    INNER JOIN runs AS r USING (device_id, stream_id, task_id, context_id)
),

launches AS (
    SELECT
        *,
        coalesce(launch_count = 1 AND request_id = 0, FALSE) AS is_static,
        row_number() OVER (PARTITION BY device_id, stream_id, task_id, context_id ORDER BY launch_ns, row_id) AS position
    FROM launches_with_counts
    -- Some drivers do not log trace marks. So if a task id has more launches than executions, its marks are left out.
    WHERE
        launch_count = run_count
        OR task_type IS DISTINCT FROM 'PROFILER_TRACE_EX'
        OR (launch_count = 1 AND request_id = 0)
),

-- A static model is launched once and runs many times, so all its executions belong to launch 1.
log_positions AS (
    SELECT l.* REPLACE (CASE WHEN s.is_static THEN 1 ELSE l.position END AS position)
    FROM numbered_log AS l
    LEFT JOIN (SELECT * FROM launches WHERE is_static) AS s USING (device_id, stream_id, task_id, context_id)
)

SELECT
    l.device_id,
    l.stream_id,
    l.task_id,
    coalesce(h.batch_id, l.batch_id) AS batch_id,
    l.context_id,
    coalesce(h.model_id, no_id()) AS model_id,
    coalesce(h.connection_id, -1) AS connection_id,
    l.start_time,
    l.start_time_frac,
    l.duration,
    coalesce(h.task_type, 'UNKNOWN') AS host_type,
    l.device_type
FROM log_positions AS l
LEFT JOIN launches AS h USING (device_id, stream_id, task_id, context_id, position)
