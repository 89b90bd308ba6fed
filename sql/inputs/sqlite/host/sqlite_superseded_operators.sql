-- One row per TaskInfo row whose task key a later row has too.
-- version: 1
-- grain: row_id
WITH repeated_keys AS (
    SELECT
        device_id,
        stream_id,
        task_id,
        batch_id,
        context_id,
        max(row_id) AS last_row_id
    FROM src_task_info
    GROUP BY ALL
    HAVING count(*) > 1
)

SELECT
    device_id,
    i.row_id
FROM src_task_info AS i
INNER JOIN repeated_keys AS r USING (device_id, stream_id, task_id, batch_id, context_id)
WHERE i.row_id < r.last_row_id
