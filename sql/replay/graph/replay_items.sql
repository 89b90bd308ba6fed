-- One row per task or call of the replayed steps, with its launch and the item before it on its stream.
-- version: 1
-- grain: start_node
-- scope: private
WITH launch_calls AS (
    SELECT
        c.capture_id,
        c.connection_id,
        min(c.thread_id) AS thread_id,
        min(c.start_ns) AS start_ns,
        min(c.end_ns) AS end_ns
    FROM api_calls AS c
    SEMI JOIN window_items AS i ON c.connection_id = i.connection_id AND c.capture_id = i.capture_id
    GROUP BY c.capture_id, c.connection_id
),

-- Without CANN's calls, the framework may still say when it launched a kernel.
framework_launches AS (
    SELECT
        capture_id,
        task_uid,
        thread_id,
        launch_ns
    FROM launches
    WHERE launch_duration_ns IS NULL AND NOT is_replayed
),

own_launches AS MATERIALIZED (
    SELECT
        i.*,
        coalesce(c.thread_id, f.thread_id) AS thread_id,
        -- A task can start before its launch returns.
        if(c.start_ns IS NULL, f.launch_ns, greatest(c.start_ns, least(c.end_ns, i.start_ns))) AS launch_ns
    FROM window_items AS i
    LEFT JOIN launch_calls AS c ON i.capture_id = c.capture_id AND i.connection_id = c.connection_id
    LEFT JOIN framework_launches AS f ON i.capture_id = f.capture_id AND if(i.role = 'kernel', i.uid, NULL) = f.task_uid
),

-- A run of a graph begins with its starting task or, where the capture has none, with the call that asks for it.
graph_runs AS (
    SELECT member, start_ns, uid AS starter_uid, thread_id, launch_ns FROM own_launches
    WHERE role = 'graph_start'
    UNION ALL
    SELECT d.member, c.start_ns, NULL AS starter_uid, c.thread_id, c.start_ns AS launch_ns
    FROM api_calls AS c
    INNER JOIN (
        SELECT member, capture_id FROM own_launches
        GROUP BY member, capture_id
        HAVING bool_or(model_id IS NOT NULL) AND NOT bool_or(role = 'graph_start')
    ) AS d ON c.capture_id = d.capture_id
    WHERE c.level IN ('acl', 'model') AND is_graph_launch(c.name)
),

-- The launch of a graph's task was when the graph was built. What counts is the launch of its run.
launched AS (
    SELECT *, NULL::BIGINT AS run_ns, NULL::BIGINT AS starter_uid FROM own_launches
    WHERE model_id IS NULL OR role = 'graph_start' OR (launch_ns IS NOT NULL AND member NOT IN (SELECT r.member FROM graph_runs AS r))
    UNION ALL
    SELECT i.* REPLACE (r.thread_id AS thread_id, r.launch_ns AS launch_ns), r.start_ns AS run_ns, r.starter_uid
    FROM (
        SELECT * FROM own_launches
        WHERE model_id IS NOT NULL AND role <> 'graph_start' AND (launch_ns IS NULL OR member IN (SELECT r.member FROM graph_runs AS r))
    ) AS i
    ASOF LEFT JOIN graph_runs AS r ON i.member = r.member AND i.start_ns >= r.start_ns
),

host_timed AS (
    SELECT DISTINCT member FROM replay_windows
    WHERE is_host_range
),

dated AS (
    SELECT
        i.*,
        if(h.member IS NULL, i.start_ns + 1000, coalesce(i.launch_ns, i.start_ns)) AS dated_ns
    FROM launched AS i
    LEFT JOIN host_timed AS h ON i.member = h.member
),

in_steps AS (
    SELECT
        i.* EXCLUDE (dated_ns, capture_id, model_id)
        REPLACE (coalesce(i.step_id, CASE WHEN i.dated_ns <= w.end_ns + 2000 THEN w.step_id END) AS step_id)
    FROM dated AS i
    ASOF LEFT JOIN replay_windows AS w ON i.piece = w.piece AND i.member = w.member AND i.dated_ns >= w.start_ns
),

numbered AS (
    SELECT
        i.*,
        8 * row_number() OVER (ORDER BY i.piece, i.member, i.stream_id, i.start_ns, i.end_ns, i.uid) AS start_node,
        -- Without the waits between streams, nothing but time says what a call or the next kernel waited for.
        bool_or(i.role = 'call') OVER device AND NOT bool_or(i.role = 'event_wait') OVER device AS lacks_events
    FROM in_steps AS i
    WINDOW device AS (PARTITION BY i.piece, i.member)
)

SELECT
    -- A stream runs one item at a time, so one that overlaps the next is cut there.
    * EXCLUDE (lacks_events) REPLACE (least(end_ns, lead(start_ns) OVER stream) AS end_ns),
    numbered.end_ns - lead(start_ns) OVER stream AS overlap_ns,
    start_node + 1 AS end_node,
    lag(start_node + 1) OVER stream AS previous_node,
    CASE WHEN previous_node IS NOT NULL THEN least(start_ns, lag(numbered.end_ns) OVER stream) END AS previous_end_ns,
    -- Only the first task of a graph's run on each stream waits for the launch.
    launch_ns IS NOT NULL AND (run_ns IS NULL OR run_ns IS DISTINCT FROM lag(run_ns) OVER stream) AS follows_launch,
    coalesce(launch_ns > start_ns, TRUE) AS lacks_launch,
    lacks_launch OR lacks_events OR stream_id < 0 AS is_loose
FROM numbered
WINDOW stream AS (PARTITION BY piece, member, stream_id ORDER BY start_node)
