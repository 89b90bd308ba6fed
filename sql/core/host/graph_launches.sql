-- One row per run of a graph on a device, with the host call that asked for it. The run's tasks start from start_ns on.
-- version: 1
-- grain: device_id, start_ns
-- scope: private
WITH calls AS MATERIALIZED (
    SELECT c.*
    FROM api_calls AS c
    WHERE is_graph_launch(c.name)
),

-- The call queues a task that starts the graph. Where the capture has none, a run can begin as soon as the call does.
starters AS (
    SELECT
        t.device_id,
        t.start_ns,
        c.call_uid
    FROM tasks AS t
    INNER JOIN calls AS c ON t.connection_id = c.connection_id
    WHERE t.host_task_type = 'MODEL_EXECUTE'
),

runs AS (
    SELECT * FROM starters
    UNION ALL
    SELECT
        d.device_id,
        c.start_ns,
        c.call_uid
    FROM calls AS c
    CROSS JOIN devices AS d
    ANTI JOIN starters AS s ON d.device_id = s.device_id
)

SELECT
    r.device_id,
    r.start_ns,
    c.call_uid,
    c.thread_id,
    c.start_ns AS launch_ns,
    c.end_ns AS launch_end_ns
FROM runs AS r
INNER JOIN calls AS c ON r.call_uid = c.call_uid
QUALIFY row_number() OVER (PARTITION BY r.device_id, r.start_ns ORDER BY c.start_ns, c.call_uid) = 1
