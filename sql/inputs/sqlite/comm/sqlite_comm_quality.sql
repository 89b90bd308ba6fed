-- One row per device and kind of communication record that found no execution.
-- version: 1
-- grain: device_id, code
-- into: rec_quality
SELECT
    device_id,
    'aicpu_comm_tasks_without_time' AS code,
    'info' AS severity,
    count(*) AS count,
    'Communication tasks that the AI CPU issued, but that the device never reported.' AS message
FROM sqlite_kfc_runs
WHERE start_ns IS NULL
GROUP BY device_id
