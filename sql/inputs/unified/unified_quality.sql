-- One row per kind of record that describes a task which TASK lacks.
-- version: 1
-- grain: code
-- into: rec_quality
WITH task_records AS (
    SELECT
        global_task_id,
        'operators_never_ran' AS code,
        'Operator records whose task is not in the table TASK.' AS message,
        NULL AS concerns
    FROM src_db_kernels
    UNION ALL
    SELECT
        global_task_id,
        'comm_tasks_never_ran' AS code,
        'Communication records whose task is not in the table TASK.' AS message,
        'comm_tasks' AS concerns
    FROM src_db_comm_tasks
)

SELECT
    code,
    'info' AS severity,
    count(*) AS count,
    message,
    concerns
FROM task_records
ANTI JOIN src_db_tasks USING (global_task_id)
GROUP BY code, message, concerns
