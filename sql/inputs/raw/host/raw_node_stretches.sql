-- One row per stretch of a thread's time that belongs to one node. Nodes nest two deep: that of a collective holds the
-- one that launches its AI CPU kernel, and goes on after it.
-- version: 1
-- grain: thread_id, begin_tick
WITH outer_nodes AS (
    SELECT * FROM raw_enclosing_calls
    WHERE level = 'node' AND NOT is_nested
),

nested_nodes AS (
    SELECT * FROM raw_enclosing_calls
    WHERE level = 'node' AND is_nested
    QUALIFY coalesce(begin_tick >= max(end_tick) OVER (
        PARTITION BY thread_id ORDER BY begin_tick, end_tick DESC, call_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ), TRUE)
),

inner_nodes AS (
    SELECT
        n.*,
        o.call_id AS outer_id,
        o.end_tick AS outer_end_tick
    FROM nested_nodes AS n
    ASOF INNER JOIN outer_nodes AS o ON n.thread_id = o.thread_id AND n.begin_tick >= o.begin_tick
),

outer_stretches AS (
    SELECT
        thread_id,
        begin_tick,
        end_tick,
        call_id AS node_id
    FROM outer_nodes
    UNION ALL
    SELECT
        thread_id,
        end_tick AS begin_tick,
        outer_end_tick AS end_tick,
        outer_id AS node_id
    FROM inner_nodes
    WHERE end_tick < outer_end_tick
)

SELECT
    *,
    NULL::BIGINT AS outer_id
FROM outer_stretches
ANTI JOIN inner_nodes USING (thread_id, begin_tick)
UNION ALL
SELECT
    thread_id,
    begin_tick,
    end_tick,
    call_id AS node_id,
    outer_id
FROM inner_nodes
