-- Edges on the host: a point follows the one before it on its line, and a Dequeue its Enqueue. Before it blocks, the
-- framework waits for its task queue to drain; that shows as a blocking call within 100 us of the end of a Dequeue.
-- version: 1
-- grain: none
-- into: dependencies
SELECT
    CASE WHEN cause = 'synchronize' THEN 'blocked' WHEN role = 'dequeue' AND change = 1 THEN 'queue_idle' ELSE 'host' END AS kind,
    member,
    step_id,
    previous_node AS source,
    node AS target,
    previous_ns AS source_ns,
    at_ns AS target_ns,
    CASE WHEN cause <> 'synchronize' THEN 'host' END AS work,
    cause,
    CASE WHEN cause = 'operator' THEN task_uid END AS uid
FROM host_points
WHERE previous_node IS NOT NULL
UNION ALL
SELECT
    'queue' AS kind,
    d.member,
    d.step_id,
    e.node AS source,
    d.node AS target,
    e.at_ns AS source_ns,
    d.at_ns AS target_ns,
    'host' AS work,
    'operator' AS cause,
    NULL AS uid
FROM host_points AS d
INNER JOIN host_points AS e ON d.piece = e.piece AND d.link = e.link
WHERE d.role = 'dequeue' AND d.change = 1 AND e.role = 'enqueue'
UNION ALL
SELECT
    'drain' AS kind,
    s.member,
    s.step_id,
    d.node AS source,
    s.node AS target,
    d.at_ns AS source_ns,
    s.at_ns AS target_ns,
    'host' AS work,
    'operator' AS cause,
    NULL AS uid
FROM (SELECT * FROM host_points WHERE role = 'synchronize' AND change = 1) AS s
ASOF INNER JOIN (SELECT * FROM host_points WHERE role = 'dequeue' AND change = -1) AS d
    ON s.piece = d.piece AND s.at_ns >= d.at_ns
WHERE s.line <> d.line AND s.at_ns - d.at_ns <= 100000
