-- Edges into the device: an item follows its launch, and a run of a graph the task or the call that starts it.
-- version: 1
-- grain: none
-- into: dependencies
SELECT
    if(i.run_ns IS NULL, 'launch', 'graph') AS kind,
    i.member,
    i.step_id,
    p.node AS source,
    i.start_node AS target,
    p.at_ns AS source_ns,
    i.start_ns AS target_ns,
    'queued' AS work
FROM replay_items AS i
INNER JOIN host_points AS p ON i.start_node = p.link AND p.role = 'launch'
UNION ALL
SELECT
    'graph' AS kind,
    i.member,
    i.step_id,
    s.start_node AS source,
    i.start_node AS target,
    s.start_ns AS source_ns,
    i.start_ns AS target_ns,
    'queued' AS work
FROM replay_items AS i
INNER JOIN replay_items AS s ON i.piece = s.piece AND i.starter_uid = s.uid AND s.role = 'graph_start'
WHERE i.follows_launch
