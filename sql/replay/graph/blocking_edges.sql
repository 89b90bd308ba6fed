-- Edges out of the device: a blocking call ends after the last item launched before it, on each stream where that item
-- had ended. A wait for an event ends after a record. Each item leads only to the first call that can have waited for it.
-- version: 1
-- grain: none
-- into: dependencies
WITH blocking_calls AS MATERIALIZED (
    SELECT p.piece, p.line, p.member, p.step_id, p.node, c.start_ns, c.end_ns, c.awaits_event
    FROM host_points AS p
    INNER JOIN replay_calls AS c ON p.piece = c.piece AND p.link = c.position AND p.role = c.role
    WHERE p.role = 'synchronize' AND p.change = -1
),

launching_lines AS (
    SELECT DISTINCT piece, thread_id, line FROM host_points
    WHERE role = 'launch' AND (piece, line) IN (SELECT (c.piece, c.line) FROM blocking_calls AS c)
),

-- What a task queue launches, the framework's line waits for.
items AS (
    SELECT
        i.*,
        coalesce(l.line, -1) AS line,
        coalesce(i.launch_ns, i.start_ns) AS launched_ns,
        lead(launched_ns) OVER (PARTITION BY i.piece, i.member, i.stream_id ORDER BY i.start_node) AS next_launched_ns
    FROM replay_items AS i
    LEFT JOIN launching_lines AS l ON i.piece = l.piece AND i.thread_id = l.thread_id
),

first_calls AS (
    SELECT i.*, greatest(a.node, b.node) AS call_node
    FROM items AS i
    ASOF INNER JOIN blocking_calls AS a ON i.piece = a.piece AND i.line = a.line AND i.launched_ns <= a.start_ns
    ASOF INNER JOIN blocking_calls AS b ON i.piece = b.piece AND i.line = b.line AND i.end_ns <= b.end_ns
)

SELECT
    'blocking' AS kind,
    c.member,
    c.step_id,
    max(i.end_node) AS source,
    c.node AS target,
    max(i.end_ns) AS source_ns,
    c.end_ns AS target_ns,
    'blocking' AS work,
    'synchronize' AS cause
FROM first_calls AS i
INNER JOIN blocking_calls AS c ON i.call_node = c.node
WHERE if(c.awaits_event, i.role = 'record', coalesce(i.next_launched_ns > c.start_ns, TRUE))
GROUP BY c.member, c.step_id, c.node, c.end_ns, i.member, i.stream_id
