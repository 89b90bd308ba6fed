-- Edges into the two nodes that time a step. It ends after its last item on each stream, and after its range on the
-- host. It begins with that range, once the step before has ended; without host calls, it moves with its first item.
-- version: 1
-- grain: none
-- into: dependencies
WITH ends AS MATERIALIZED (
    SELECT w.member, w.step_id, max(i.end_node) AS source, w.end_node AS target, max(i.end_ns) AS source_ns, w.until_ns
    FROM replay_windows AS w
    INNER JOIN replay_items AS i ON w.member = i.member AND w.step_id = i.step_id
    WHERE i.end_ns <= w.until_ns + 2000
    GROUP BY w.member, w.step_id, w.end_node, w.until_ns, i.stream_id
    UNION ALL
    SELECT w.member, w.step_id, p.node AS source, w.end_node AS target, p.at_ns AS source_ns, w.until_ns
    FROM replay_windows AS w
    INNER JOIN host_points AS p ON w.end_node = p.link AND p.role = 'step'
),

begins AS MATERIALIZED (
    SELECT
        w.*,
        p.node AS host_node,
        lag(w.end_node) OVER by_start AS previous_node,
        lag(w.until_ns) OVER by_start AS previous_ns
    FROM replay_windows AS w
    LEFT JOIN host_points AS p ON w.begin_node = p.link AND p.role = 'step'
    WINDOW by_start AS (PARTITION BY w.piece, w.member ORDER BY w.start_ns, w.step_id)
)

SELECT
    'step' AS kind,
    member,
    step_id,
    source,
    target,
    least(source_ns, until_ns) AS source_ns,
    until_ns AS target_ns
FROM ends
UNION ALL
SELECT
    'step' AS kind,
    member,
    step_id,
    unnest([host_node, previous_node]) AS source,
    begin_node AS target,
    unnest([start_ns, previous_ns]) AS source_ns,
    from_ns AS target_ns
FROM begins
WHERE host_node IS NOT NULL
UNION ALL
SELECT
    'step' AS kind,
    w.member,
    w.step_id,
    arg_min(i.start_node, (i.start_ns, i.start_node)) AS source,
    w.begin_node AS target,
    min(i.start_ns) AS source_ns,
    min(i.start_ns) AS target_ns
FROM begins AS w
INNER JOIN replay_items AS i ON w.member = i.member AND w.step_id = i.step_id
WHERE w.host_node IS NULL
GROUP BY w.member, w.step_id, w.begin_node
