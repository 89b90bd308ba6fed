-- One row per reading of PyTorch's or the graph engine's allocator and, where there is a framework, one more for their sum.
-- version: 1
-- grain: none
-- into: rec_memory_samples
WITH readings AS (
    SELECT
        row_id,
        device_id,
        if(is_workspace = 1, 'WORKSPACE', 'PTA') AS component,
        time_ns,
        allocated_bytes,
        reserved_bytes,
        active_bytes
    FROM raw_allocator_events
    UNION ALL BY NAME
    SELECT
        row_id,
        device_id,
        'GE' AS component,
        time_ns,
        allocated_bytes,
        reserved_bytes
    FROM src_raw_graph_memory
),

latest AS (
    SELECT
        row_id,
        device_id,
        time_ns,
        last_value(CASE WHEN component = 'PTA' THEN readings END IGNORE NULLS) OVER so_far AS pta,
        last_value(CASE WHEN component = 'GE' THEN readings END IGNORE NULLS) OVER so_far AS ge
    FROM readings
    WHERE component <> 'WORKSPACE' AND EXISTS (SELECT 1 FROM src_raw_allocator)
    WINDOW so_far AS (PARTITION BY device_id ORDER BY time_ns, row_id ROWS UNBOUNDED PRECEDING)
)

SELECT * FROM readings
UNION ALL
SELECT
    row_id,
    device_id,
    'PTA+GE' AS component,
    time_ns,
    coalesce(pta.allocated_bytes, 0) + coalesce(ge.allocated_bytes, 0) AS allocated_bytes,
    coalesce(pta.reserved_bytes, 0) + coalesce(ge.reserved_bytes, 0) AS reserved_bytes,
    pta.active_bytes
FROM latest
