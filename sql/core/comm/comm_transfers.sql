-- One row per transfer of a call: a copy that no burst takes up, a burst that was closed, or a task on an unknown transport.
-- version: 1
-- grain: device_id, position
-- scope: private
SELECT
    device_id,
    position,
    t.call_id,
    t.op_uid,
    t.plane_id,
    t.is_warmup,
    known_id(t.src_rank) AS src_rank,
    coalesce(known_id(t.dst_rank), known_id(t.src_rank)) AS dst_rank,
    CASE WHEN b.is_first OR is_unknown_transport(t.transport) THEN t.transport ELSE copy_transport(t.link_type) END AS transport,
    coalesce(b.burst_bytes, t.size_bytes) AS size_bytes,
    coalesce(b.burst_duration, t.duration) AS duration
FROM comm_task_runs AS t
LEFT JOIN comm_bursts AS b USING (device_id, position)
WHERE
    t.call_id IS NOT NULL
    AND CASE
        WHEN b.is_first IS NULL
            THEN is_copy(t.name, t.transport, t.size_bytes) OR (t.size_bytes > 0 AND is_unknown_transport(t.transport))
        ELSE b.is_first AND b.burst_duration IS NOT NULL
    END
