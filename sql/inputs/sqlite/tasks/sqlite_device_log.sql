-- One row per execution in the device log of a device whose tasks have to be derived. Times are monotonic ns.
-- version: 1
-- grain: none
WITH log_rows AS (
    SELECT
        2 * row_id AS row_id,
        device_id,
        stream_id,
        task_id,
        no_id() AS context_id,
        start_time,
        start_time_frac,
        task_time AS duration,
        task_type AS device_type
    FROM src_acsq_task
    UNION ALL
    SELECT
        2 * row_id + 1 AS row_id,
        device_id,
        stream_id,
        task_id,
        subtask_id AS context_id,
        start_time,
        start_time_frac,
        end_time - start_time + (end_time_frac - start_time_frac) AS duration,
        subtask_type AS device_type
    FROM src_subtask_time
    UNION ALL
    SELECT
        2 * row_id AS row_id,
        device_id,
        stream_id,
        task_id,
        no_id() AS context_id,
        running AS start_time,
        running_frac AS start_time_frac,
        complete - running + (complete_frac - running_frac) AS duration,
        task_type AS device_type
    FROM src_hwts_task
    UNION ALL
    -- Only the 910A keeps its AI CPU tasks out of the main log.
    SELECT
        2 * a.row_id + 1 AS row_id,
        a.device_id,
        a.stream_id,
        a.task_id,
        no_id() AS context_id,
        whole_ns(a.sys_start * 1e6) AS start_time,
        a.sys_start * 1e6 - whole_ns(a.sys_start * 1e6) AS start_time_frac,
        (a.sys_end - a.sys_start) * 1e6 AS duration,
        'AI_CPU' AS device_type
    FROM src_aicpu_from_ts AS a
    INNER JOIN src_devices AS d USING (device_id)
    WHERE d.chip_id = 1 AND d.tasks_source = 'derived'
),

-- The log of these chips has no usable stream id. Their task ids are unique on the device, so the launch gives the stream.
launch_streams AS (
    SELECT
        h.device_id,
        h.task_id,
        min(h.stream_id) AS stream_id
    FROM rec_host_tasks AS h
    INNER JOIN src_devices AS d USING (device_id)
    WHERE d.chip_id IN (15, 16) AND d.tasks_source = 'derived'
    GROUP BY h.device_id, h.task_id
),

on_streams AS (
    SELECT l.* REPLACE (coalesce(m.stream_id, l.stream_id) AS stream_id)
    FROM log_rows AS l
    LEFT JOIN launch_streams AS m USING (device_id, task_id)
)

SELECT
    row_id,
    device_id,
    stream_id,
    task_id,
    batch_id,
    context_id,
    start_time,
    start_time_frac,
    duration,
    device_type
FROM with_batch_ids(on_streams, sqlite_flips)
