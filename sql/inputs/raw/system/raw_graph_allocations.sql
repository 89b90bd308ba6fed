-- One row per block of the graph engine's allocator.
-- version: 1
-- grain: row_id
-- into: rec_allocations
WITH events AS (
    SELECT
        *,
        size_bytes >= 0 AS is_allocation
    FROM src_raw_graph_memory
)

SELECT
    -- The framework's blocks have the odd numbers.
    2 * row_id AS row_id,
    device_id,
    nullif(operator, '0') AS operator,
    abs(size_bytes) AS size_bytes,
    start_ns,
    end_ns
FROM graph_blocks(events)
