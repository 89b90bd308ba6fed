-- One row per row that HCCLOP would have: a node that holds communication tasks.
-- version: 1
-- grain: row_id
-- into: src_hccl_op
WITH collectives AS (
    SELECT
        node_id,
        arg_min(device_id, tick) AS device_id,
        arg_min(model_id, tick) AS model_id
    FROM raw_launches
    WHERE comm_id IS NOT NULL
    GROUP BY node_id
),

aicpu_launches AS (
    SELECT
        outer_id AS node_id,
        arg_max(node_id, begin_tick) - 1 AS connection_id
    FROM raw_node_stretches
    WHERE outer_id IS NOT NULL
    GROUP BY outer_id
)

SELECT
    n.row_id,
    o.device_id,
    o.model_id,
    n.thread_id,
    n.begin_tick,
    n.end_tick,
    n.row_id - 1 AS connection_id,
    coalesce(k.connection_id, -1) AS kfc_connection_id,
    coalesce(i.relay, -1) AS relay,
    coalesce(i.retry, -1) AS retry,
    coalesce(i.count, -1) AS count,
    n.item AS op_name,
    'COMMUNICATION' AS task_type,
    coalesce(b.op_type, 'N/A') AS op_type,
    coalesce(i.data_type, 'N/A') AS data_type,
    coalesce(i.alg_type, 'N/A') AS alg_type,
    coalesce(i.group_name, 'N/A') AS group_name
FROM collectives AS o
INNER JOIN raw_calls AS n ON o.node_id = n.row_id
LEFT JOIN aicpu_launches AS k ON o.node_id = k.node_id
LEFT JOIN raw_node_records AS r ON o.node_id = r.node_id
LEFT JOIN src_raw_nodes AS b ON r.basic_row = b.row_id
LEFT JOIN src_raw_collectives AS i ON r.collective_row = i.row_id
