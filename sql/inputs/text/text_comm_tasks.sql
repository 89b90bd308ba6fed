-- One row per task of a communication call. A group's planes are the threads after the thread of its calls.
-- version: 1
-- grain: device_id, position
-- into: rec_comm_tasks
WITH lanes AS (
    SELECT
        pid,
        tid,
        min(group_name) AS group_name
    FROM text_comm_calls
    WHERE pid IS NOT NULL
    GROUP BY pid, tid
),

calls AS (
    SELECT
        pid,
        tid,
        op_uid,
        CASE WHEN lag(op_uid) OVER in_lane IS NULL THEN -1 ELSE start_ns END AS from_ns,
        start_ns + try_cast(duration AS BIGINT) AS end_ns,
        lead(op_uid) OVER in_lane AS next_op_uid
    FROM text_comm_calls
    WINDOW in_lane AS (PARTITION BY pid, tid ORDER BY op_uid)
),

on_planes AS (
    SELECT
        s.* EXCLUDE (args),
        l.tid AS lane_tid,
        l.group_name,
        -- A task may start to wait while the previous call still runs, so its end decides which call it belongs to.
        s.start_ns + greatest(try_cast(s.duration AS BIGINT) - 2, 0) AS last_ns,
        from_json(
            s.args,
            '{"notify_id": "VARCHAR", "duration estimated(us)": "DOUBLE", "stream id": "BIGINT", "task id": "BIGINT",
            "context id": "BIGINT", "model id": "BIGINT", "src rank": "BIGINT", "dst rank": "BIGINT",
            "transport type": "VARCHAR", "link type": "VARCHAR", "data type": "VARCHAR", "rdma_type": "VARCHAR",
            "size(Byte)": "BIGINT", "bandwidth(GB/s)": "DOUBLE"}'
        ) AS a
    FROM text_slices AS s
    ASOF LEFT JOIN lanes AS l ON s.pid = l.pid AND s.tid > l.tid
    WHERE s.kind = 'comm_task'
)

SELECT
    d.device_id,
    row_number() OVER (ORDER BY t.start_ns, t.row_id) AS position,
    o.op_uid,
    t.name,
    coalesce(o.group_name, t.group_name) AS group_name,
    coalesce(try_cast(substr(t.thread, length('Plane ') + 1) AS BIGINT), t.tid - t.lane_tid - 1, -1) AS plane_id,
    coalesce(o.is_aicpu, FALSE) AS is_aicpu,
    t.a['stream id'] AS stream_id,
    t.a['task id'] AS task_id,
    t.a['context id'] AS context_id,
    t.a['model id'] AS model_id,
    t.start_ns,
    0 AS start_frac,
    t.duration,
    t.a['duration estimated(us)'] AS estimated_us,
    t.a['src rank'] AS src_rank,
    t.a['dst rank'] AS dst_rank,
    t.a['transport type'] AS transport,
    t.a['link type'] AS link_type,
    -- A trace seldom says which kind a send is, but a notification is 4 bytes.
    coalesce(t.a['rdma_type'], CASE
        WHEN t.name = 'RDMASend' THEN if(t.a['size(Byte)'] > 4, 'RDMA_SEND_PAYLOAD', 'RDMA_SEND_NOTIFY')
    END) AS rdma_type,
    t.a['data type'] AS data_type,
    t.a['notify_id'] AS notify_id,
    t.a['size(Byte)'] AS size_bytes,
    t.a['bandwidth(GB/s)'] AS bandwidth
FROM on_planes AS t
ASOF LEFT JOIN calls AS c ON t.pid = c.pid AND t.lane_tid = c.tid AND t.last_ns >= c.from_ns
-- A task between two calls belongs to the later one.
LEFT JOIN text_comm_calls AS o
    ON o.op_uid = CASE WHEN t.start_ns > c.end_ns + 2 THEN coalesce(c.next_op_uid, c.op_uid) ELSE c.op_uid END
LEFT JOIN text_process_devices AS d ON t.pid = d.pid
