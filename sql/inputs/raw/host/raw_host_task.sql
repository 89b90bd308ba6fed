-- One row per row that HostTask would have: one for the task itself, and one for each of its contexts.
-- version: 1
-- grain: row_id, context_ids
-- into: src_host_task
WITH contexts AS (
    SELECT
        row_id,
        '4294967295' AS context_ids
    FROM raw_launches
    UNION ALL
    SELECT
        row_id,
        CAST(context_id AS VARCHAR) AS context_ids
    FROM (SELECT DISTINCT row_id, context_id FROM raw_launch_contexts) AS listed
)

SELECT
    row_id,
    t.device_id,
    t.model_id,
    t.request_id,
    t.stream_id,
    t.task_id,
    t.batch_id,
    t.tick AS timestamp,
    t.connection_id,
    c.context_ids,
    t.task_type,
    coalesce(t.kernel_name, 'N/A') AS kernel_name
FROM contexts AS c
INNER JOIN raw_launches AS t USING (row_id)
