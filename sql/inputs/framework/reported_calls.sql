-- One row per communication call in the framework's report.
-- version: 1
-- grain: name, occurrence
WITH entries AS (
    SELECT * EXCLUDE (row_id) FROM src_report_times
    UNION ALL BY NAME
    SELECT
        e.step,
        e.hccl_op_name,
        e.group_name,
        e.times['Start Timestamp(us)'] AS start_timestamp,
        e.times['Elapse Time(ms)'] AS elapse_time,
        e.times['Transit Time(ms)'] AS transit_time,
        e.times['Wait Time(ms)'] AS wait_time,
        e.times['Synchronization Time(ms)'] AS synchronization_time
    FROM json_report_entries AS e
)

SELECT
    hccl_op_name AS name,
    row_number() OVER (PARTITION BY hccl_op_name ORDER BY start_timestamp, group_name) AS occurrence,
    group_name AS group_hash,
    step,
    report_instant(start_timestamp) AS start_ns,
    millionths(elapse_time) AS elapse_ns,
    millionths(transit_time) AS transit_ns,
    millionths(wait_time) AS wait_ns,
    millionths(synchronization_time) AS synchronization_ns
FROM entries
WHERE NOT starts_with(hccl_op_name, 'Total')
