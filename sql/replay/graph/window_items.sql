-- One row per task or communication call that ran while a piece lasted. A call stands for all its tasks.
-- version: 1
-- grain: none
-- scope: private
WITH spans AS (
    SELECT
        piece,
        member,
        capture_id,
        device_id,
        -- The marks of a step are tasks too, and rounding can put them just outside it.
        min(start_ns) - 1000 AS start_ns,
        max(until_ns) + 1000 AS end_ns
    FROM replay_windows
    GROUP BY piece, member, capture_id, device_id
),

calls AS MATERIALIZED (
    SELECT
        s.piece,
        s.member,
        o.capture_id,
        o.device_id,
        o.op_uid,
        o.step_id,
        o.group_name,
        o.kind,
        o.start_ns,
        o.end_ns,
        o.connection_id,
        o.model_id,
        o.task_uid IS NOT NULL AS is_kernel
    FROM comm_ops AS o
    INNER JOIN spans AS s ON o.capture_id = s.capture_id AND o.device_id = s.device_id
    WHERE o.start_ns BETWEEN s.start_ns AND s.end_ns AND NOT o.is_warmup
),

call_tasks AS MATERIALIZED (
    SELECT
        s.member,
        t.op_uid,
        t.stream_id,
        t.start_ns,
        t.is_master
    FROM comm_tasks AS t
    INNER JOIN spans AS s ON t.capture_id = s.capture_id AND t.device_id = s.device_id
    WHERE t.start_ns BETWEEN s.start_ns AND s.end_ns
),

window_kernels AS (
    SELECT
        s.piece,
        k.task_uid,
        k.step_id,
        k.is_communication
    FROM kernels AS k
    INNER JOIN spans AS s ON k.capture_id = s.capture_id AND k.device_id = s.device_id
    WHERE k.start_ns BETWEEN s.start_ns AND s.end_ns
),

window_tasks AS (
    SELECT
        s.piece,
        s.member,
        t.capture_id,
        t.task_uid,
        t.task_type,
        t.stream_id,
        t.start_ns,
        t.end_ns,
        t.connection_id,
        t.model_id,
        t.is_wrapper
    FROM tasks AS t
    INNER JOIN spans AS s ON t.capture_id = s.capture_id AND t.device_id = s.device_id
    WHERE t.start_ns BETWEEN s.start_ns AND s.end_ns AND NOT t.is_warmup
),

typed_tasks AS MATERIALIZED (
    SELECT
        t.*,
        k.step_id,
        o.op_uid,
        CASE
            WHEN NOT k.is_communication THEN 'kernel'
            WHEN starts_with(t.task_type, 'PROFILING_') THEN 'profiler'
            WHEN starts_with(t.task_type, 'EVENT_RECORD') THEN 'record'
            WHEN starts_with(t.task_type, 'EVENT_WAIT') THEN 'event_wait'
            WHEN t.task_type = 'MODEL_EXECUTE' THEN 'graph_start'
            WHEN c.member IS NOT NULL OR o.op_uid IS NOT NULL THEN 'in_call'
            WHEN k.is_communication THEN 'kernel'
            WHEN contains(t.task_type, 'WAIT') THEN 'wait'
            WHEN regexp_matches(t.task_type, 'MEMCPY|SDMA') THEN 'copy'
            ELSE 'other'
        END AS role
    FROM window_tasks AS t
    LEFT JOIN window_kernels AS k ON t.piece = k.piece AND t.task_uid = k.task_uid
    LEFT JOIN (SELECT DISTINCT member, connection_id FROM calls) AS c ON t.member = c.member AND t.connection_id = c.connection_id
    LEFT JOIN (
        SELECT member, start_ns, end_ns, min(op_uid) AS op_uid FROM calls GROUP BY ALL
    ) AS o ON t.member = o.member AND t.start_ns = o.start_ns AND t.end_ns = o.end_ns
),

-- A call holds the stream on which it ends: that of its wrapper or its AI CPU kernel, if it has one.
held_streams AS (
    SELECT
        member,
        connection_id,
        arg_max(stream_id, (end_ns, stream_id)) AS stream_id
    FROM typed_tasks
    WHERE role = 'in_call'
    GROUP BY member, connection_id
),

main_streams AS (
    SELECT
        member,
        op_uid,
        min(stream_id) AS stream_id
    FROM (
        SELECT member, op_uid, stream_id FROM call_tasks WHERE is_master
        UNION ALL
        SELECT member, op_uid, stream_id FROM typed_tasks WHERE role = 'in_call'
    ) AS streams
    GROUP BY member, op_uid
)

SELECT
    t.piece,
    t.member,
    t.capture_id,
    t.role,
    t.task_uid AS uid,
    NULL::VARCHAR AS call_kind,
    t.step_id,
    coalesce(t.stream_id, -1) AS stream_id,
    t.start_ns,
    t.end_ns,
    t.connection_id,
    t.model_id
FROM typed_tasks AS t
ANTI JOIN call_tasks AS c ON t.member = c.member AND t.stream_id = c.stream_id AND t.start_ns = c.start_ns
WHERE t.role NOT IN ('profiler', 'in_call') AND NOT t.is_wrapper AND t.end_ns >= t.start_ns
UNION ALL
SELECT
    c.piece,
    c.member,
    c.capture_id,
    'call' AS role,
    c.op_uid AS uid,
    c.kind AS call_kind,
    c.step_id,
    -- Where the stream is unknown, the calls of a group follow each other as if it had one of its own.
    coalesce(if(c.is_kernel, m.stream_id, NULL), h.stream_id, m.stream_id, -1 - dense_rank() OVER (ORDER BY c.group_name)) AS stream_id,
    c.start_ns,
    c.end_ns,
    c.connection_id,
    c.model_id
FROM calls AS c
LEFT JOIN held_streams AS h ON c.member = h.member AND c.connection_id = h.connection_id
LEFT JOIN main_streams AS m ON c.member = m.member AND c.op_uid = m.op_uid
WHERE c.end_ns >= c.start_ns
