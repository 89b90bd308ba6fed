-- One row per communication call whose copies are slow and of a size that is not aligned.
-- version: 1
-- grain: op_uid
WITH copies AS (
    SELECT
        device_id,
        op_uid,
        plane_id,
        transport,
        round(log2(greatest(size_bytes, 1))) AS size_class,
        size_bytes % threshold('alignment_bytes') = 0 AS is_aligned,
        sum(size_bytes) AS moved_bytes,
        sum(duration::BIGINT) AS link_ns
    FROM comm_transfers
    WHERE transport NOT IN ('LOCAL', 'RDMA') AND size_bytes > threshold('alignment_bytes') AND NOT is_warmup
    GROUP BY ALL
),

aligned_speeds AS (
    SELECT
        device_id,
        transport,
        size_class,
        sum(moved_bytes) / nullif(sum(link_ns), 0) AS speed
    FROM copies
    WHERE is_aligned
    GROUP BY device_id, transport, size_class
),

plane_losses AS (
    SELECT
        c.device_id,
        c.op_uid,
        sum((c.link_ns - c.moved_bytes / a.speed)::BIGINT) AS lost_ns
    FROM copies AS c
    INNER JOIN aligned_speeds AS a USING (device_id, transport, size_class)
    WHERE NOT c.is_aligned AND c.op_uid IS NOT NULL AND c.moved_bytes < threshold('slow_transfer_share') * a.speed * c.link_ns
    GROUP BY c.device_id, c.op_uid, c.plane_id
)

SELECT
    device_id,                      -- NPU number on its host
    op_uid,                         -- its row in comm_ops
    max(lost_ns)::BIGINT AS lost_ns -- how much longer they took than aligned copies of like size, on the plane that lost most
FROM plane_losses
GROUP BY device_id, op_uid
ORDER BY op_uid
