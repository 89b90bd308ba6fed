-- One row per task or communication call whose launch lies in an operator: through the task queue, or directly.
-- version: 1
-- grain: task_uid, op_uid
-- into: rec_links
WITH launches AS (
    SELECT
        l.connection_id,
        if(l.start_ns <= d.end_ns, d.asking_thread_id, l.thread_id) AS thread_id,
        if(l.start_ns <= d.end_ns, d.asked_ns, l.start_ns) AS asked_ns
    FROM (SELECT * FROM stored_calls WHERE level = 'node' AND name = 'launch') AS l
    ASOF LEFT JOIN raw_dequeues AS d ON l.thread_id = d.thread_id AND l.start_ns >= d.start_ns
),

launchers AS (
    SELECT
        l.connection_id,
        max(o.call_uid) AS call_uid
    FROM launches AS l
    ASOF INNER JOIN (SELECT * FROM innermost_stretches(raw_nesting_operators)) AS o
        ON l.thread_id = o.thread_id AND l.asked_ns >= o.from_ns
    WHERE l.asked_ns <= o.end_ns AND known_id(l.connection_id) IS NOT NULL
    GROUP BY l.connection_id
)

SELECT
    t.task_uid,
    NULL::BIGINT AS op_uid,
    l.call_uid
FROM rec_tasks AS t
INNER JOIN launchers AS l USING (connection_id)
UNION ALL
SELECT
    NULL AS task_uid,
    o.op_uid,
    l.call_uid
FROM rec_comm_ops AS o
INNER JOIN launchers AS l USING (connection_id)
