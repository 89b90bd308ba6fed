-- One row per launched task and context: those of its node, and those in the range of its communication call.
-- version: 1
-- grain: row_id, is_comm, context_id
WITH ranges AS (
    SELECT
        comm_id,
        max(row_id) AS range_row
    FROM raw_comm_records
    WHERE is_range
    GROUP BY comm_id
),

-- The device has 16 bits for a context, so a larger one is damage.
listed AS (
    SELECT
        row_id,
        context_ids AS ids
    FROM src_raw_contexts
    WHERE list_max(context_ids) < 65536
)

SELECT
    t.row_id,
    FALSE AS is_comm,
    unnest(list_distinct(c.ids)) AS context_id
FROM raw_launches AS t
INNER JOIN raw_node_records AS n ON t.node_id = n.node_id
INNER JOIN listed AS c ON n.contexts_row = c.row_id
WHERE t.task_type = 'FFTS_PLUS' OR (starts_with(t.task_type, 'KERNEL') AND t.task_type <> 'KERNEL_AICPU')
UNION ALL
SELECT
    row_id,
    FALSE AS is_comm,
    0 AS context_id
FROM raw_launches
WHERE node_id IS NULL AND starts_with(task_type, 'KERNEL_MIX_')
UNION ALL
SELECT
    t.row_id,
    TRUE AS is_comm,
    unnest(generate_series(c.ids[1], c.ids[2])) AS context_id
FROM raw_launches AS t
INNER JOIN ranges AS r ON t.comm_id = r.comm_id
INNER JOIN listed AS c ON r.range_row = c.row_id
