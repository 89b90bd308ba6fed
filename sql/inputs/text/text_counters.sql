-- One row per kernel whose row in the table has a counter.
-- version: 1
-- grain: task_uid
-- into: rec_counters
-- inline: true
SELECT
    e.task_uid,
    e.device_id,
    k.counters
FROM src_csv_kernels AS k
INNER JOIN text_executions AS e ON k.row_id = e.table_row
WHERE list_count(k.counters) > 0
