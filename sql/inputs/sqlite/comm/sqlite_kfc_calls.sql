-- One row per row that KfcOP would have: a kernel on the AI CPU that drives communication. Where marks fall within the
-- kernel, the call lasts from its first marked task to its last.
-- version: 1
-- grain: task_uid
WITH drivers AS (
    SELECT
        k.task_uid,
        k.device_id,
        k.stream_id,
        k.model_id,
        k.connection_id,
        k.name,
        k.op_type,
        k.launch_ns,
        k.start_ns,
        nearest_end(k.start_ns, k.start_frac, k.duration) AS end_ns,
        row_number() OVER (
            PARTITION BY k.device_id, k.stream_id, k.task_id, k.batch_id, k.context_id ORDER BY k.task_uid
        ) AS run
    FROM rec_kernels AS k
    SEMI JOIN sqlite_kfc_streams AS s ON k.device_id = s.device_id
    WHERE
        (k.on_comm_stream OR ends_with(k.name, 'AicpuKernel'))
        AND k.name <> 'hcomAicpuInit'
        AND coalesce(k.host_type, '') NOT IN ('NOTIFY_WAIT', 'MEMCPY_ASYNC')
        AND is_timed(k.start_ns, k.duration)
),

marked_spans AS (
    SELECT
        k.task_uid,
        arg_max(m.start_ns, (m.marked_ns, m.row_id)) FILTER (m.is_first) AS start_ns,
        arg_max(m.end_ns, (m.marked_ns, m.row_id)) AS end_ns
    FROM sqlite_kfc_marks AS m
    ASOF INNER JOIN drivers AS k
        ON m.device_id = k.device_id AND m.aicpu_stream_id = k.stream_id AND m.marked_ns >= k.start_ns
    WHERE m.marked_ns <= k.end_ns
    GROUP BY k.task_uid
),

call_records AS (
    SELECT
        i.*,
        i.timestamp + c.wall_offset_ns AS stamped_ns
    FROM src_kfc_op_info AS i
    CROSS JOIN src_capture AS c
),

details AS (
    SELECT
        k.task_uid,
        i.*
    FROM drivers AS k
    ASOF INNER JOIN call_records AS i ON k.device_id = i.device_id AND k.stream_id = i.stream_id AND k.start_ns <= i.stamped_ns
    WHERE i.stamped_ns <= k.end_ns
),

sources AS (
    SELECT
        device_id,
        stream_id,
        arg_max(source, timestamp) AS source
    FROM src_kfc_op_info
    GROUP BY device_id, stream_id
),

stream_groups AS (
    SELECT
        aicpu_kfc_stream_id AS stream_id,
        arg_max(group_name, row_id) AS group_hash
    FROM src_mc2_comm_info
    GROUP BY aicpu_kfc_stream_id
),

host_calls AS (
    SELECT
        device_id,
        kfc_connection_id,
        arg_max(op_name, begin_tick) AS name
    FROM src_hccl_op
    GROUP BY device_id, kfc_connection_id
),

calls AS (
    SELECT
        k.task_uid AS position,
        k.device_id,
        k.model_id,
        k.connection_id,
        k.op_type,
        k.run,
        k.launch_ns AS launch,
        kfc_origin(s.source) AS origin,
        coalesce(CASE WHEN s.source = 0 THEN h.name END, k.name) AS bare_name,
        coalesce(i.group_name, g.group_hash, 'N/A') AS call_group,
        hash(k.stream_id, call_group, contains(bare_name, 'AicpuKernel')) AS counter,
        coalesce(m.start_ns, k.start_ns) AS start_ns,
        coalesce(m.end_ns, k.end_ns) AS end_ns,
        coalesce(m.start_ns, k.start_ns) > coalesce(d.begin_ns, 0) AS is_collected,
        coalesce(i.relay, -1) AS relay,
        coalesce(i.retry, -1) AS retry,
        coalesce(i.data_type, 'N/A') AS data_type,
        coalesce(i.alg_type, 'N/A') AS alg_type,
        coalesce(i.count, -1) AS count,
        coalesce(i.rank_size, -1) AS rank_size
    FROM drivers AS k
    INNER JOIN src_devices AS d ON k.device_id = d.device_id
    LEFT JOIN marked_spans AS m ON k.task_uid = m.task_uid
    LEFT JOIN details AS i ON k.task_uid = i.task_uid
    LEFT JOIN sources AS s ON k.device_id = s.device_id AND k.stream_id = s.stream_id
    LEFT JOIN stream_groups AS g ON k.stream_id = g.stream_id
    LEFT JOIN host_calls AS h ON k.device_id = h.device_id AND k.connection_id = h.kfc_connection_id
),

call_numbers AS (
    SELECT * FROM counted_launches(calls)
)

SELECT
    k.* EXCLUDE (position, run, launch, bare_name, call_group, counter, is_collected),
    k.position AS task_uid,
    k.call_group AS group_hash,
    suffixed_name(k.bare_name, k.call_group, coalesce(n.launch_number, -1), k.run) AS name
FROM calls AS k
ASOF LEFT JOIN call_numbers AS n ON k.device_id = n.device_id AND k.counter = n.counter AND k.position >= n.position
