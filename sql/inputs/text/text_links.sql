-- One row per task or communication call at which a flow from an operator ends.
-- version: 1
-- grain: task_uid, op_uid
-- into: rec_links
WITH ends AS (
    SELECT
        ph,
        id,
        pid,
        try_cast(tid AS BIGINT) AS tid,
        ts_ns,
        -- A flow's id is its task's start, so tasks that start together share an id. The k-th start goes with the k-th end.
        row_number() OVER (PARTITION BY id, ph ORDER BY row_id) AS twin
    FROM src_trace
    WHERE cat = 'async_npu' AND ph IN ('s', 'f')
),

operators AS (
    SELECT
        thread_id,
        start_ns,
        arg_min(call_uid, duration) AS call_uid
    FROM text_calls
    WHERE level = 'op'
    GROUP BY thread_id, start_ns
),

flows AS (
    SELECT
        f.pid,
        f.tid,
        f.ts_ns AS start_ns,
        max(o.call_uid) AS call_uid
    FROM ends AS s
    INNER JOIN ends AS f ON s.id = f.id AND s.twin = f.twin AND f.ph = 'f'
    INNER JOIN operators AS o ON s.tid = o.thread_id AND s.ts_ns = o.start_ns
    WHERE s.ph = 's'
    GROUP BY f.pid, f.tid, f.ts_ns
)

SELECT
    e.task_uid,
    NULL::BIGINT AS op_uid,
    f.call_uid
FROM text_trace_tasks AS t
INNER JOIN flows AS f USING (pid, tid, start_ns)
INNER JOIN text_executions AS e ON t.row_id = e.trace_row
UNION ALL
SELECT
    NULL AS task_uid,
    o.op_uid,
    f.call_uid
FROM text_comm_calls AS o
INNER JOIN flows AS f USING (pid, tid, start_ns)
