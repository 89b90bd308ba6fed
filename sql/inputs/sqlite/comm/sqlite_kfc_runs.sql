-- One row per task that the AI CPU issued: a row of KfcInfo with the time of its execution, if it has one. At level 0 there
-- is no KfcInfo, and every execution on the streams of such a group is taken.
-- version: 1
-- grain: device_id, position
WITH on_streams AS (
    SELECT
        t.task_uid,
        t.device_id,
        t.stream_id,
        t.task_id,
        t.context_id,
        t.start_ns,
        t.start_frac,
        t.duration,
        t.device_type,
        t.start_ns - c.wall_offset_ns AS timestamp
    FROM rec_tasks AS t
    SEMI JOIN sqlite_kfc_streams AS s ON t.device_id = s.device_id AND t.stream_id = s.stream_id
    CROSS JOIN src_capture AS c
    WHERE is_timed(t.start_ns, t.duration)
),

executions AS (
    SELECT
        t.*,
        coalesce(f.kfc_batch, 0) AS kfc_batch
    FROM on_streams AS t
    ASOF LEFT JOIN (SELECT * FROM kfc_batches(src_device_flip)) AS f
        ON t.device_id = f.device_id AND t.stream_id = f.stream_id AND t.timestamp >= f.timestamp
    QUALIFY
        t.task_uid = max(t.task_uid) OVER (PARTITION BY t.device_id, t.stream_id, t.task_id, t.context_id, f.kfc_batch)
        OR t.device_id NOT IN (SELECT DISTINCT i.device_id FROM src_kfc_info AS i)
),

task_records AS (
    SELECT
        i.* REPLACE (coalesce(i.context_id, no_id()) AS context_id),
        coalesce(f.kfc_batch, 0) AS kfc_batch
    FROM src_kfc_info AS i
    ASOF LEFT JOIN (SELECT * FROM kfc_batches(src_kfc_flip)) AS f
        ON i.device_id = f.device_id AND i.stream_id = f.stream_id AND i.timestamp >= f.timestamp
),

runs AS (
    SELECT
        device_id,
        stream_id,
        task_id,
        context_id,
        kfc_batch,
        coalesce(i.row_id, e.task_uid) AS row_id,
        coalesce(i.timestamp, e.timestamp) AS timestamp,
        min(coalesce(i.row_id, e.task_uid)) OVER (PARTITION BY device_id, stream_id) AS stream_order,
        e.start_ns,
        e.start_frac,
        e.duration,
        e.device_type,
        coalesce(i.op_name, 'N/A') AS name,
        coalesce(i.plane_id, -1) AS reported_plane,
        coalesce(i.duration_estimated, -1) AS estimated_us,
        coalesce(i.local_rank, no_id()) AS src_rank,
        coalesce(i.remote_rank, no_id()) AS dst_rank,
        coalesce(i.transport_type, 'N/A') AS transport,
        coalesce(i.link_type, 'N/A') AS link_type,
        coalesce(i.rdma_type, 'N/A') AS rdma_type,
        coalesce(i.data_type, 'N/A') AS data_type,
        coalesce(i.notify_id, 'N/A') AS notify_id,
        coalesce(i.size, -1) AS size_bytes,
        i.row_id IS NOT NULL AS is_described
    FROM executions AS e
    FULL JOIN task_records AS i USING (device_id, stream_id, task_id, context_id, kfc_batch)
    WHERE i.row_id IS NOT NULL OR device_id NOT IN (SELECT DISTINCT k.device_id FROM src_kfc_info AS k)
)

SELECT
    * EXCLUDE (row_id, timestamp, stream_order),
    row_number() OVER (PARTITION BY device_id ORDER BY stream_order, timestamp, row_id) AS position,
    nearest_end(start_ns, start_frac, duration) AS end_ns
FROM runs
