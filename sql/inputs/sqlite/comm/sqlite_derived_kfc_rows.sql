-- One row per row that KfcTask would have, and per timed task on such a stream that no call takes.
-- version: 1
-- grain: device_id, position
-- into: sqlite_comm_rows
-- The vendor looks for these tasks' bursts among those of the same name and reported plane, across calls.
WITH sequences AS (
    SELECT
        device_id,
        name AS call_id,
        reported_plane AS plane_id,
        position,
        is_p2p_name(name) AS is_p2p,
        rdma_type = 'RDMA_SEND_PAYLOAD' AS is_payload,
        start_ns,
        start_frac,
        duration,
        size_bytes
    FROM sqlite_kfc_runs
    WHERE name IN (SELECT DISTINCT p.name FROM sqlite_kfc_runs AS p WHERE p.rdma_type = 'RDMA_SEND_PAYLOAD')
),

bursts AS (
    SELECT * FROM rdma_bursts(sequences)
)

SELECT
    p.device_id,
    after_host_tasks(p.position) AS position,
    coalesce(k.origin, 'fused') AS origin,
    k.name AS op_name,
    k.start_ns AS launch,
    k.connection_id,
    k.model_id,
    p.group_hash,
    r.name,
    p.plane_id,
    p.is_master,
    p.call_uid IS NULL AS is_stray,
    r.stream_id,
    r.task_id,
    r.context_id,
    r.start_ns,
    r.start_frac,
    r.duration,
    r.estimated_us,
    r.src_rank,
    r.dst_rank,
    r.transport,
    r.link_type,
    r.rdma_type,
    r.data_type,
    r.notify_id,
    r.size_bytes,
    CASE
        WHEN r.is_described
            THEN task_bandwidth(r.rdma_type, r.size_bytes, r.duration, b.is_skipped, b.burst_bytes, b.burst_duration)
        ELSE 0
    END AS bandwidth
FROM sqlite_kfc_placed_runs AS p
INNER JOIN sqlite_kfc_runs AS r ON p.device_id = r.device_id AND p.run_position = r.position
LEFT JOIN sqlite_kfc_calls AS k ON p.call_uid = k.task_uid
LEFT JOIN bursts AS b ON r.device_id = b.device_id AND r.position = b.position
