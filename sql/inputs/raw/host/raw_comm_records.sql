-- One row per record that describes a communication call's tasks: a transfer, or a range of contexts.
-- version: 1
-- grain: is_range, row_id
WITH records AS (
    SELECT thread_id, tick, row_id, context_id, FALSE AS is_range FROM src_raw_transfers
    UNION ALL
    SELECT thread_id, tick, row_id, NULL AS context_id, TRUE AS is_range FROM src_raw_contexts
    WHERE level = 'communication'
),

calls AS (
    SELECT * FROM raw_enclosing_calls
    WHERE level = 'communication' AND NOT is_nested
)

SELECT
    CASE WHEN r.tick <= c.end_tick THEN c.call_id END AS comm_id,
    r.is_range,
    r.row_id,
    r.context_id
FROM records AS r
ASOF LEFT JOIN calls AS c ON r.thread_id = c.thread_id AND r.tick > c.begin_tick
