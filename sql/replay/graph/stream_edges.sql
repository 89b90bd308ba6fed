-- Edges on the device: a task takes its time, and an item follows the one before it on its stream.
-- version: 1
-- grain: none
-- into: dependencies
SELECT
    if(role IN ('wait', 'event_wait'), 'wait', 'task') AS kind,
    member,
    step_id,
    start_node AS source,
    end_node AS target,
    start_ns AS source_ns,
    end_ns AS target_ns,
    CASE WHEN role = 'kernel' THEN 'kernel' END AS work,
    role AS cause,
    uid
FROM replay_items
WHERE role <> 'call'
UNION ALL
SELECT
    'stream' AS kind,
    member,
    step_id,
    previous_node AS source,
    start_node AS target,
    previous_end_ns AS source_ns,
    start_ns AS target_ns,
    if(lacks_launch, NULL, 'queued') AS work,
    NULL AS cause,
    NULL AS uid
FROM replay_items
WHERE previous_node IS NOT NULL
