-- The blocks of the graph engine's allocator. `events` has row_id, device_id, address, time_ns and is_allocation.
-- A release ends the allocation just before it at its address; one that has none is a block without a start.
CREATE MACRO graph_blocks(events) AS TABLE
SELECT
    *,
    CASE WHEN is_allocation THEN time_ns END AS start_ns,
    if(is_allocation, lead(CASE WHEN NOT is_allocation THEN time_ns END) OVER same_block, time_ns) AS end_ns
FROM query_table(events)
WINDOW same_block AS (PARTITION BY device_id, address ORDER BY time_ns, row_id)
QUALIFY is_allocation OR NOT coalesce(lag(is_allocation) OVER same_block, FALSE);
