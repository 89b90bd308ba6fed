-- One row per launched task that is an operator's, with its description. One without a name cannot be described.
-- version: 1
-- grain: row_id
-- inline: true
WITH in_nodes AS (
    SELECT
        t.*,
        n.basic_row,
        n.tensors_row
    FROM raw_launches AS t
    LEFT JOIN raw_node_records AS n ON t.node_id = n.node_id
    WHERE
        t.node_id IS NOT NULL
        AND (
            starts_with(t.task_type, 'KERNEL') OR t.task_type = 'STARS_COMMON'
            OR (t.task_type = 'FFTS_PLUS' AND t.comm_id IS NULL)
        )
),

-- The calls that name a task: its communication call, and at level 0 its node.
items AS (
    SELECT
        row_id,
        item
    FROM src_raw_api
    WHERE row_id IN (SELECT coalesce(t.comm_id, t.node_id) FROM in_nodes AS t WHERE t.comm_id > 0 OR t.basic_row IS NULL)
),

captured AS (
    SELECT * FROM src_raw_captured
    QUALIFY row_id = max(row_id) OVER (PARTITION BY device_id, stream_id, task_id)
)

SELECT
    t.row_id,
    t.device_id,
    t.stream_id,
    t.task_id,
    t.batch_id,
    t.model_id,
    t.request_id,
    t.thread_id,
    t.tick,
    CASE
        WHEN t.comm_id IS NOT NULL THEN i.item
        WHEN b.row_id IS NOT NULL THEN b.name
        WHEN c.level = 0 THEN i.item
    END AS name,
    b.op_type,
    CASE
        WHEN t.comm_id IS NOT NULL THEN if(t.task_type = 'KERNEL_AICPU', 'HCCL_AI_CPU', 'COMMUNICATION')
        WHEN b.core_type = 'COMMUNICATION' AND t.task_type = 'KERNEL_AICPU' THEN 'AI_CPU'
        ELSE b.core_type
    END AS core_type,
    b.is_aging,
    b.op_flag,
    coalesce(t.blocks, b.blocks) AS blocks,
    coalesce(t.mix_blocks, b.blocks * b.ratio) AS mix_blocks,
    s.list_id
FROM in_nodes AS t
LEFT JOIN src_raw_nodes AS b ON t.basic_row = b.row_id
LEFT JOIN raw_tensor_lists AS s ON t.tensors_row = s.row_id
LEFT JOIN items AS i ON coalesce(t.comm_id, t.node_id) = i.row_id
CROSS JOIN src_capture AS c
WHERE b.core_type IS DISTINCT FROM 'FFTS_PLUS'
UNION ALL
-- A kernel outside any node was launched directly, or captured into a graph.
SELECT
    t.row_id,
    device_id,
    stream_id,
    task_id,
    t.batch_id,
    coalesce(g.model_id, t.model_id) AS model_id,
    t.request_id,
    t.thread_id,
    t.tick,
    coalesce(g.name, t.kernel_name) AS name,
    if(c.level = 0, NULL, coalesce(g.op_type, t.kernel_name)) AS op_type,
    CASE
        WHEN c.level = 0 THEN NULL
        WHEN g.row_id IS NOT NULL THEN g.core_type
        WHEN t.task_type = 'KERNEL_AICORE' THEN 'AI_CORE'
        WHEN t.task_type = 'KERNEL_AICPU' THEN 'AI_CPU'
        WHEN t.task_type IN ('KERNEL_AIVEC', 'KERNEL_SIMT') THEN 'AI_VECTOR_CORE'
        ELSE replace(t.task_type, 'KERNEL_MIX_', 'MIX_')
    END AS core_type,
    g.is_aging,
    g.op_flag,
    coalesce(t.blocks, g.blocks) AS blocks,
    coalesce(t.mix_blocks, g.blocks * g.ratio) AS mix_blocks,
    g.tensors_id AS list_id
FROM raw_launches AS t
LEFT JOIN captured AS g USING (device_id, stream_id, task_id)
CROSS JOIN src_capture AS c
WHERE t.node_id IS NULL AND starts_with(t.task_type, 'KERNEL')
