-- One row per block of the framework's allocator or, where there is no framework, of the graph engine's.
-- version: 1
-- grain: row_id
-- into: rec_allocations
WITH graph_events AS (
    SELECT
        m.*,
        s.value = 'allocate' AS is_allocation
    FROM src_db_graph_memory AS m
    INNER JOIN src_db_strings AS s ON m.type = s.id
    WHERE NOT EXISTS (SELECT 1 FROM src_db_allocations)
),

blocks AS (
    SELECT row_id, device_id, name, size_bytes, start_ns, end_ns FROM src_db_allocations
    UNION ALL
    SELECT row_id, device_id, operator AS name, size_bytes, start_ns, end_ns FROM graph_blocks(graph_events)
)

SELECT
    b.row_id,
    own_device(b.device_id, d.device_id, d.is_alone) AS device_id,
    nullif(n.value, '') AS operator,
    abs(b.size_bytes) AS size_bytes,
    instant(b.start_ns, 0) AS start_ns,
    instant(b.end_ns, 0) AS end_ns
FROM blocks AS b
LEFT JOIN src_db_strings AS n ON b.name = n.id
CROSS JOIN default_device AS d
