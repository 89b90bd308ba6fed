-- One row per row that HCCLTaskSingleDevice would have, and per timed task that no call takes.
-- version: 1
-- grain: device_id, position
-- into: sqlite_comm_rows
WITH calls_with_rdma AS (
    SELECT DISTINCT r.call_id
    FROM sqlite_hccl_named_runs AS r
    INNER JOIN src_hccl_task AS t ON r.task_row_id = t.row_id
    WHERE t.rdma_type = 'RDMA_SEND_PAYLOAD'
),

sequences AS (
    SELECT
        r.device_id,
        r.call_id,
        coalesce(t.plane_id, 0) AS plane_id,
        r.position,
        is_p2p_name(o.op_name) AS is_p2p,
        t.rdma_type = 'RDMA_SEND_PAYLOAD' AS is_payload,
        r.start_ns,
        r.start_frac,
        r.duration,
        t.size AS size_bytes
    FROM sqlite_hccl_named_runs AS r
    INNER JOIN src_hccl_task AS t ON r.task_row_id = t.row_id
    INNER JOIN src_hccl_op AS o ON r.op_row_id = o.row_id
    WHERE r.call_id IN (SELECT s.call_id FROM calls_with_rdma AS s)
),

bursts AS (
    SELECT * FROM rdma_bursts(sequences)
)

SELECT
    r.device_id,
    r.position,
    'host' AS origin,
    coalesce(nullif(t.group_name, 'N/A'), o.group_name, 'N/A') AS group_hash,
    suffixed_name(o.op_name, group_hash, r.launch_number, r.run) AS op_name,
    o.begin_tick AS launch,
    o.op_type,
    o.task_type,
    o.connection_id,
    o.model_id,
    t.index_id,
    t.name,
    t.plane_id,
    t.is_master <> 0 AS is_master,
    r.is_stray,
    t.stream_id,
    t.task_id,
    t.context_id,
    r.start_ns,
    r.start_frac,
    r.duration,
    t.duration AS estimated_us,
    t.local_rank AS src_rank,
    t.remote_rank AS dst_rank,
    t.transport_type AS transport,
    t.link_type,
    t.rdma_type,
    t.data_type,
    t.notify_id,
    t.size AS size_bytes,
    task_bandwidth(t.rdma_type, t.size, r.duration, b.is_skipped, b.burst_bytes, b.burst_duration) AS bandwidth
FROM sqlite_hccl_named_runs AS r
INNER JOIN src_hccl_task AS t ON r.task_row_id = t.row_id
LEFT JOIN src_hccl_op AS o ON r.op_row_id = o.row_id
LEFT JOIN bursts AS b ON r.device_id = b.device_id AND r.position = b.position
