-- Edges for items whose launch or stream is unknown: such an item follows all that had ended when it started. Each end
-- leads only to the next such start, and those follow each other, so that the edges grow as the items do.
-- version: 1
-- grain: none
-- into: dependencies
WITH loose AS MATERIALIZED (
    SELECT
        *,
        lag(start_node) OVER by_start AS earlier_node,
        lag(start_ns) OVER by_start AS earlier_ns,
        lag(stream_id) OVER by_start AS earlier_stream
    FROM replay_items
    WHERE is_loose
    WINDOW by_start AS (PARTITION BY piece, member ORDER BY start_ns, start_node)
)

SELECT
    'order' AS kind,
    l.member,
    l.step_id,
    max(i.end_node) AS source,
    l.start_node AS target,
    max(i.end_ns) AS source_ns,
    l.start_ns AS target_ns
FROM replay_items AS i
ASOF INNER JOIN (SELECT * FROM loose WHERE start_ns IS DISTINCT FROM earlier_ns) AS l
    ON i.piece = l.piece AND i.member = l.member AND greatest(i.end_ns, i.start_ns + 1) <= l.start_ns
WHERE i.stream_id <> l.stream_id
GROUP BY l.member, l.step_id, l.start_node, l.start_ns, i.stream_id
UNION ALL
SELECT
    'order' AS kind,
    member,
    step_id,
    earlier_node AS source,
    start_node AS target,
    earlier_ns AS source_ns,
    start_ns AS target_ns
FROM loose
WHERE earlier_stream <> stream_id
