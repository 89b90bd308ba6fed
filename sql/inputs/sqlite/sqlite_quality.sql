-- One row per device and kind of record that could not be tied to an execution.
-- version: 1
-- grain: device_id, code
-- into: rec_quality
WITH used_streams AS (
    SELECT device_id, stream_id FROM src_kfc_marks
    UNION
    SELECT device_id, stream_id FROM src_kfc_info
),

undescribed_streams AS (
    SELECT device_id, stream_id FROM used_streams
    ANTI JOIN sqlite_kfc_streams USING (device_id, stream_id)
    UNION
    SELECT m.device_id, m.aicpu_stream_id FROM src_kfc_marks AS m
    ANTI JOIN src_kfc_op_info AS i ON m.device_id = i.device_id AND m.aicpu_stream_id = i.stream_id
)

SELECT
    device_id,
    'operators_without_execution' AS code,
    'info' AS severity,
    count(*) AS count,
    'Operator records (TaskInfo) whose task the device never reported.' AS message
FROM src_task_info
ANTI JOIN sqlite_kernels USING (device_id, stream_id, task_id, batch_id, context_id)
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'operators_repeated' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Operator records (TaskInfo) whose task key a later one has too; the last was used.' AS message
FROM sqlite_superseded_operators
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'host_tasks_of_absent_device' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Host tasks of a device that is not in the capture; they were left out.' AS message
FROM src_host_task
ANTI JOIN src_devices USING (device_id)
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'host_tasks_bad_context' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Host tasks whose context id is not a number; no execution can match them.' AS message
FROM rec_host_tasks
WHERE context_id IS NULL
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'counters_without_kernel' AS code,
    'info' AS severity,
    count(*) AS count,
    'Rows of hardware counters that match no kernel.' AS message
FROM sqlite_counter_rows
WHERE task_uid IS NULL
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'reduce_marks_unpaired' AS code,
    'info' AS severity,
    count(*) AS count,
    'All-reduce marks without a start or an end; step_trace.csv and timeline.json leave them out.' AS message
FROM src_all_reduce
WHERE NOT coalesce(start_tick > 0 AND end_tick > 0, FALSE)
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'aicpu_comm_undescribed' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Streams of communication from the AI CPU whose group (Mc2CommInfo) or calls (DeviceHcclOpInfo) are not described; '
    || 'their time may be wrong or missing.' AS message
FROM undescribed_streams
GROUP BY device_id
UNION ALL BY NAME
SELECT
    device_id,
    'aicpu_comm_tasks_without_time' AS code,
    'info' AS severity,
    count(*) AS count,
    'Communication tasks that the AI CPU issued, but that the device never reported.' AS message,
    'comm_tasks' AS concerns
FROM sqlite_kfc_runs
WHERE start_ns IS NULL
GROUP BY device_id
UNION ALL BY NAME
SELECT
    t.device_id,
    'comm_tasks_never_ran' AS code,
    'info' AS severity,
    count(*) AS count,
    'Communication records (HCCLTask) whose task the device never reported.' AS message,
    'comm_tasks' AS concerns
FROM src_hccl_task AS t
ANTI JOIN sqlite_hccl_runs AS r ON t.row_id = r.task_row_id
SEMI JOIN (SELECT device_id FROM src_devices WHERE comm_source = 'derived') AS d ON t.device_id = d.device_id
-- The tasks of a static graph are recorded when it is loaded, and it may never run.
WHERE t.index_id IS DISTINCT FROM 0
GROUP BY t.device_id
