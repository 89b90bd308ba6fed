-- One row per node that records describe, with the last of each kind. The row without a node has those outside all nodes.
-- version: 1
-- grain: node_id
WITH records AS (
    SELECT thread_id, tick, row_id, 1 AS kind FROM src_raw_nodes
    UNION ALL
    SELECT thread_id, tick, row_id, 2 AS kind FROM src_raw_tensors
    UNION ALL
    SELECT thread_id, tick, row_id, 3 AS kind FROM src_raw_collectives
    UNION ALL
    SELECT thread_id, tick, row_id, 4 AS kind FROM src_raw_contexts
    WHERE level = 'node'
)

SELECT
    CASE WHEN r.tick <= n.end_tick THEN n.node_id END AS node_id,
    max(CASE WHEN r.kind = 1 THEN r.row_id END) AS basic_row,
    max(CASE WHEN r.kind = 2 THEN r.row_id END) AS tensors_row,
    max(CASE WHEN r.kind = 3 THEN r.row_id END) AS collective_row,
    max(CASE WHEN r.kind = 4 THEN r.row_id END) AS contexts_row,
    count(*) AS records
FROM records AS r
ASOF LEFT JOIN raw_node_stretches AS n ON r.thread_id = n.thread_id AND r.tick > n.begin_tick
GROUP BY ALL
