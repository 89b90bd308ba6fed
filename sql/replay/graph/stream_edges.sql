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
SELECT 'stream', member, step_id, previous_node, start_node, previous_end_ns, start_ns, if(lacks_launch, NULL, 'queued'), NULL, NULL
FROM replay_items
WHERE previous_node IS NOT NULL
