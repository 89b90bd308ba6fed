-- One row per kernel that has a row in MetricSummary.
-- version: 1
-- grain: task_uid
-- into: rec_counters
-- inline: true
SELECT
    r.task_uid,
    m.device_id,
    m.counters
FROM src_metrics AS m
INNER JOIN sqlite_counter_rows AS r USING (device_id, row_id)
WHERE r.task_uid IS NOT NULL
