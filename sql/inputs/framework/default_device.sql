-- One row for an export: the device that its records belong to when they name none.
-- version: 1
-- grain: none
WITH candidates AS (
    SELECT device_id, 1 AS trust FROM src_devices
    UNION ALL
    SELECT device_id, 1 AS trust FROM src_csv_kernels
    UNION ALL
    SELECT labelled_device AS device_id, 2 AS trust FROM text_processes
    UNION ALL
    SELECT device_id, 3 AS trust FROM src_report_steps
    UNION ALL
    SELECT device_id, 3 AS trust FROM src_step_table
    UNION ALL
    SELECT task_device AS device_id, 4 AS trust FROM text_processes
    UNION ALL
    SELECT device_number(device) AS device_id, 5 AS trust FROM src_csv_memory
),

best_candidates AS (
    SELECT device_id
    FROM candidates
    WHERE device_id >= 0
    QUALIFY trust = min(trust) OVER ()
)

SELECT
    coalesce(min(device_id), 0) AS device_id,
    count(DISTINCT device_id) <= 1 AS is_alone
FROM best_candidates
