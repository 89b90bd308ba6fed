-- One row per instant on the host that the graph keeps, with the one before it on its line and what the host did between.
-- A line is a thread, or several that take turns, as the main and the autograd thread do.
-- version: 1
-- grain: node
-- scope: private
WITH launch_points AS MATERIALIZED (
    SELECT piece, thread_id, launch_ns AS at_ns, start_node, if(role = 'kernel' AND run_ns IS NULL, uid, NULL) AS task_uid
    FROM replay_items
    WHERE follows_launch AND starter_uid IS NULL
),

dequeues AS (
    SELECT d.piece, d.position, d.start_ns, if(l.at_ns <= d.end_ns, l.task_uid, NULL) AS task_uid
    FROM (SELECT * FROM replay_calls WHERE role = 'dequeue') AS d
    ASOF LEFT JOIN launch_points AS l ON d.piece = l.piece AND d.thread_id = l.thread_id AND d.start_ns <= l.at_ns
),

-- `link` says what a point belongs to: the start node of a launched item, or the position of a call.
points AS MATERIALIZED (
    SELECT piece, thread_id, at_ns, 'launch' AS role, 0 AS change, start_node AS link, task_uid FROM launch_points
    UNION ALL
    SELECT
        e.piece,
        e.thread_id,
        greatest(e.start_ns, least(e.end_ns, d.start_ns)) AS at_ns,
        e.role,
        0 AS change,
        e.position AS link,
        d.task_uid
    FROM replay_calls AS e
    LEFT JOIN dequeues AS d ON e.piece = d.piece AND e.position = d.position
    WHERE e.role = 'enqueue'
    UNION ALL
    SELECT
        piece,
        thread_id,
        unnest([start_ns, end_ns]) AS at_ns,
        role,
        unnest([1, -1]) AS change,
        position AS link,
        NULL AS task_uid
    FROM replay_calls
    WHERE role <> 'enqueue'
),

-- The thread of a task queue has a line of its own. So has one that launches and blocks, unless a framework marks steps.
thread_lines AS MATERIALIZED (
    SELECT
        piece,
        thread_id,
        bool_or(role = 'dequeue') AS is_queue,
        sum((role IN ('launch', 'enqueue'))::INTEGER) AS launches,
        CASE
            WHEN is_queue THEN thread_id
            WHEN launches > 0 AND bool_or(role = 'synchronize') AND piece NOT IN (
                SELECT w.piece FROM replay_windows AS w WHERE w.is_host_range
            ) THEN thread_id
            ELSE -1
        END AS line
    FROM points
    GROUP BY piece, thread_id
),

placed AS (
    SELECT p.piece, t.line, p.thread_id, p.at_ns, p.role, p.change, p.link, p.task_uid
    FROM points AS p
    INNER JOIN thread_lines AS t ON p.piece = t.piece AND p.thread_id IS NOT DISTINCT FROM t.thread_id
    UNION ALL
    SELECT
        w.piece,
        -1 AS line,
        NULL AS thread_id,
        unnest([w.start_ns, w.end_ns]) AS at_ns,
        'step' AS role,
        unnest([1, -1]) AS change,
        unnest([w.begin_node, w.end_node]) AS link,
        NULL AS task_uid
    FROM replay_windows AS w
    SEMI JOIN thread_lines AS t ON w.piece = t.piece AND t.line = -1 AND t.launches > 0
    WHERE w.is_host_range
),

numbered AS (
    SELECT
        *,
        8 * row_number() OVER (ORDER BY piece, line, at_ns, role <> 'launch', link, -change, role) + 6 AS node
    FROM placed
),

step_starts AS (
    SELECT piece, step_id, min(start_ns) AS start_ns, min(host_member) AS member FROM replay_windows
    GROUP BY piece, step_id
),

followed AS (
    SELECT
        *,
        lag(node) OVER in_line AS previous_node,
        lag(at_ns) OVER in_line AS previous_ns,
        CASE
            WHEN role = 'synchronize' AND change = -1 AND lag((role, link)) OVER in_line = (role, link) THEN 'synchronize'
            WHEN sum(if(role = 'gc', change, 0)) OVER earlier > 0 THEN 'gc'
            WHEN sum(if(role = 'dataloader', change, 0)) OVER earlier > 0 THEN 'dataloader'
            WHEN sum(if(role = 'compile', change, 0)) OVER earlier > 0 THEN 'compile'
            WHEN sum(if(role = 'allocation', change, 0)) OVER earlier > 0 THEN 'allocation'
            ELSE 'operator'
        END AS cause
    FROM numbered
    WINDOW
        in_line AS (PARTITION BY piece, line ORDER BY node),
        earlier AS (PARTITION BY piece, line ORDER BY node ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
)

SELECT
    p.*,
    m.member,
    s.step_id
FROM followed AS p
INNER JOIN (SELECT piece, min(member) AS member FROM step_starts GROUP BY piece) AS m ON p.piece = m.piece
ASOF LEFT JOIN step_starts AS s ON p.piece = s.piece AND p.at_ns > s.start_ns
