-- One row per launched task, with the call of each level that encloses it. Only ids are carried, to keep the sorts narrow.
-- version: 1
-- grain: row_id
WITH calls AS NOT MATERIALIZED (
    SELECT * FROM raw_enclosing_calls
    WHERE NOT is_nested
),

in_nodes AS (
    SELECT
        t.row_id,
        t.thread_id,
        t.tick,
        CASE WHEN t.tick <= n.end_tick THEN n.node_id END AS node_id
    FROM src_raw_tracks AS t
    ASOF LEFT JOIN raw_node_stretches AS n ON t.thread_id = n.thread_id AND t.tick > n.begin_tick
    WHERE t.task_type NOT IN ('MAINTENANCE', 'FLIP_TASK')
),

in_comm_calls AS (
    SELECT
        t.*,
        CASE WHEN t.tick <= c.end_tick THEN c.call_id END AS comm_id
    FROM in_nodes AS t
    ASOF LEFT JOIN (SELECT * FROM calls WHERE level = 'communication') AS c
        ON t.thread_id = c.thread_id AND t.tick > c.begin_tick
),

in_model_calls AS (
    SELECT
        t.row_id,
        c.call_id
    FROM in_nodes AS t
    ASOF INNER JOIN (SELECT * FROM calls WHERE level = 'model') AS c
        ON t.thread_id = c.thread_id AND t.tick > c.begin_tick
    WHERE t.tick <= c.end_tick
),

in_acl_calls AS (
    SELECT
        t.row_id,
        c.call_id
    FROM (SELECT * FROM in_nodes WHERE node_id IS NULL) AS t
    ASOF INNER JOIN (SELECT * FROM calls WHERE level = 'acl') AS c
        ON t.thread_id = c.thread_id AND t.tick > c.begin_tick
    WHERE t.tick <= c.end_tick
)

SELECT
    row_id,
    t.node_id,
    t.comm_id,
    m.call_id AS model_call_id,
    coalesce(t.node_id, a.call_id, 0) - 1 AS connection_id
FROM in_comm_calls AS t
LEFT JOIN in_model_calls AS m USING (row_id)
LEFT JOIN in_acl_calls AS a USING (row_id)
