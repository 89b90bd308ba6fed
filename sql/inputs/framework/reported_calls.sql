-- One row per communication call in the framework's report.
-- version: 1
-- grain: name, occurrence
SELECT
    nullif(hccl_op_name, '') AS name,
    row_number() OVER (PARTITION BY hccl_op_name ORDER BY start_timestamp, group_name) AS occurrence,
    group_name AS group_hash,
    step,
    start_within(report_instant(start_timestamp), elapse_time * 1e6, rec_window) AS start_ns,
    millionths(elapse_time) AS elapse_ns,
    millionths(transit_time) AS transit_ns,
    millionths(wait_time) AS wait_ns,
    millionths(synchronization_time) AS synchronization_ns
FROM src_report_times
CROSS JOIN rec_window
WHERE NOT starts_with(coalesce(hccl_op_name, ''), 'Total')
