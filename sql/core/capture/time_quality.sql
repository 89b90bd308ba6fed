-- One row per device and kind of record whose time is missing, impossible or unlikely.
-- version: 1
-- grain: none
-- into: quality_notes
WITH untimed_records AS (
    SELECT
        device_id,
        'tasks_without_time' AS code,
        'Tasks' AS subject,
        CASE
            WHEN name IS NOT NULL OR (is_wrapper IS NOT TRUE AND runs_on_ai_core(host_type, device_type, context_id)) THEN 'kernels'
        END AS concerns,
        duration
    FROM rec_tasks
    ANTI JOIN timeless_kernels USING (task_uid)
    WHERE NOT is_timed(start_ns, duration)
    UNION ALL
    SELECT device_id, 'comm_ops_without_time' AS code, 'Communication calls' AS subject, 'comm_ops' AS concerns, duration
    FROM rec_comm_ops
    WHERE NOT is_timed(start_ns, duration)
    UNION ALL
    SELECT device_id, 'comm_tasks_without_time' AS code, 'Communication tasks' AS subject, 'comm_tasks' AS concerns, duration
    FROM rec_comm_tasks
    WHERE NOT is_timed(start_ns, duration)
    UNION ALL
    SELECT device_id, 'steps_without_time' AS code, 'Steps' AS subject, 'steps' AS concerns, NULL AS duration
    FROM rec_steps
    WHERE (step_id IS NOT NULL AND end_ns >= start_ns) IS NOT TRUE
),

on_streams AS (
    SELECT
        device_id,
        name IS NOT NULL AS is_kernel,
        end_ns,
        lead(start_ns) OVER stream AS next_start_ns,
        lead(end_ns, 3) OVER stream AS third_next_end_ns
    FROM tasks
    WHERE context_id IS NULL AND stream_id IS NOT NULL AND NOT is_wrapper
    WINDOW stream AS (PARTITION BY device_id, stream_id ORDER BY task_uid)
),

work AS (
    SELECT device_id, start_ns, end_ns FROM kernel_runs
    UNION ALL
    SELECT device_id, start_ns, end_ns FROM comm_runs
),

-- The span of the work with and without its one earliest and one latest record.
extents AS (
    SELECT
        device_id,
        max(end_ns) - min(start_ns) AS span_ns,
        max(end_ns, 2)[2] - min(start_ns, 2)[2] AS inner_ns,
        max(end_ns - start_ns) AS longest_ns
    FROM work
    GROUP BY device_id
    HAVING count(*) >= 10
)

SELECT
    device_id,
    code,
    'warning' AS severity,
    count(*) AS count,
    subject || ' whose start or end is missing, impossible or far outside the capture; they were set aside.' AS message,
    concerns,
    CASE WHEN count(credible_ns(duration)) = count(*) THEN sum(credible_ns(duration)) END AS duration_ns
FROM untimed_records
GROUP BY device_id, code, subject, concerns
UNION ALL BY NAME
SELECT
    device_id,
    'tasks_covering_later_ones' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Tasks whose duration covers several later tasks of their stream; their end was probably misrecorded.' AS message,
    if(is_kernel, 'kernels', NULL) AS concerns,
    sum(end_ns - next_start_ns) AS duration_ns,
    TRUE AS is_kept
FROM on_streams
WHERE end_ns > third_next_end_ns
GROUP BY device_id, is_kernel
UNION ALL BY NAME
SELECT
    device_id,
    'span_set_by_one_record' AS code,
    'warning' AS severity,
    1 AS count,
    'One kernel or communication call stretches the work from ' || as_time(inner_ns) || ' to ' || as_time(span_ns)
    || '. Either the job hung there, or its time is wrong.' AS message
FROM extents
-- A program may well idle for seconds before its last kernel, but then the kernel itself is short.
WHERE span_ns > 10 * inner_ns AND (longest_ns > greatest(10 * inner_ns, 1e9) OR span_ns - inner_ns > threshold('window_margin_ns'))
UNION ALL BY NAME
SELECT
    device_id,
    'no_timeline' AS code,
    'warning' AS severity,
    count(*) AS count,
    'No kernel has a usable start. `ascendql top` and the totals by type are right, but there is no timeline, '
    || 'so no end-to-end time and no idle time.' AS message
FROM timeless_kernels
GROUP BY device_id
UNION ALL BY NAME
SELECT
    'calls_without_time' AS code,
    'info' AS severity,
    count(*) AS count,
    'Host calls without a usable time, as when they were under way as profiling began or ended; they were set aside.' AS message,
    -- Each thread can be inside a few calls at those two moments.
    if(count(*) > 8 * count(DISTINCT thread_id), 'api_calls', NULL) AS concerns
FROM stored_calls
WHERE NOT is_timed(start_ns, duration)
