-- One row per kernel and per communication call, with its step and what is known of its launch.
-- version: 2
-- grain: task_uid, op_uid
-- scope: private
WITH replays AS (
    -- A graph's task is launched once and runs many times, so its launch says nothing about one execution.
    SELECT
        device_id,
        connection_id
    FROM kernel_runs
    WHERE model_id IS NOT NULL AND connection_id IS NOT NULL
    GROUP BY device_id, connection_id, stream_id, task_id, operator_id
    HAVING count(*) > 1
    UNION
    SELECT
        device_id,
        connection_id
    FROM comm_runs
    WHERE model_id IS NOT NULL AND connection_id IS NOT NULL
    GROUP BY device_id, connection_id
    HAVING count(*) > 1
),

work AS (
    SELECT
        device_id,
        task_uid,
        NULL::BIGINT AS op_uid,
        connection_id,
        start_ns,
        duration_ns,
        is_communication,
        is_warmup
    FROM kernel_runs
    UNION ALL
    SELECT
        device_id,
        NULL::BIGINT AS task_uid,
        op_uid,
        connection_id,
        start_ns,
        duration_ns,
        TRUE AS is_communication,
        is_warmup
    FROM comm_runs
),

-- Should calls share an id, the launch is the one at the node level, then the first.
cann_calls AS (
    SELECT
        c.connection_id,
        arg_min(c.call_uid, CASE WHEN c.level = 'node' THEN 0 ELSE 4611686018427387904 END + c.call_uid) AS call_uid
    FROM api_calls AS c
    -- A SEMI JOIN would put all calls into its hash table.
    INNER JOIN (SELECT DISTINCT connection_id FROM work) AS w ON c.connection_id = w.connection_id
    WHERE c.level <> 'mstx'
    GROUP BY c.connection_id
),

cann_launches AS (
    SELECT
        n.connection_id,
        c.call_uid,
        c.thread_id,
        c.start_ns,
        c.end_ns
    FROM api_calls AS c
    INNER JOIN cann_calls AS n USING (call_uid)
),

links AS (
    SELECT
        coalesce(l.task_uid, -1 - l.op_uid) AS work_uid,
        c.call_uid,
        c.thread_id,
        c.start_ns
    FROM rec_links AS l
    INNER JOIN api_calls AS c USING (call_uid)
),

launched AS (
    SELECT
        w.device_id,
        w.task_uid,
        w.op_uid,
        w.start_ns,
        w.duration_ns,
        w.is_communication,
        w.is_warmup,
        coalesce(c.call_uid, f.call_uid) AS call_uid,
        coalesce(c.thread_id, f.thread_id) AS thread_id,
        coalesce(c.start_ns, f.start_ns) AS launch_ns,
        c.end_ns AS launch_end_ns,
        f.call_uid AS framework_uid,
        -- PyTorch hands a launch to another thread, which may get to it much later.
        coalesce(f.thread_id, c.thread_id) AS issue_thread_id,
        coalesce(f.start_ns, c.start_ns) AS issue_ns,
        r.connection_id IS NOT NULL AS is_replayed
    FROM work AS w
    LEFT JOIN cann_launches AS c ON w.connection_id = c.connection_id
    LEFT JOIN links AS f ON coalesce(w.task_uid, -1 - w.op_uid) = f.work_uid
    LEFT JOIN replays AS r ON w.device_id = r.device_id AND w.connection_id = r.connection_id
),

-- Where steps are ranges on the host, work belongs to the step in which it was asked for. Else to the one it starts in.
placed AS (
    SELECT
        w.*,
        if(d.is_host_range AND NOT w.is_replayed, coalesce(w.issue_ns, w.start_ns), w.start_ns) AS at_ns
    FROM launched AS w
    LEFT JOIN (SELECT device_id, bool_or(is_host_range) AS is_host_range FROM step_spans GROUP BY device_id) AS d USING (device_id)
)

SELECT
    w.* EXCLUDE (at_ns),
    if(w.at_ns <= s.end_ns, s.step_id, NULL) AS step_id
FROM placed AS w
ASOF LEFT JOIN step_spans AS s ON w.device_id = s.device_id AND w.at_ns >= s.start_ns
