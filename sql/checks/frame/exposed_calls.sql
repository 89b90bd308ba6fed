-- One row per communication call: what it moved, and its time in the ledger. `wait_ns` leaves out the waits that a
-- cause of the job explains.
-- version: 2
-- grain: capture_id, op_uid
-- scope: private
WITH exposed AS (
    SELECT
        capture_id,
        op_uid,
        sum(duration_ns) FILTER (kind = 'transfer') AS transfer_ns,
        sum(duration_ns) FILTER (kind = 'peer_wait' AND cause IS NULL) AS wait_ns,
        sum(duration_ns) FILTER (kind = 'communication') AS unsplit_ns
    FROM ledger
    WHERE op_uid IS NOT NULL
    GROUP BY ALL
),

traffic AS (
    SELECT
        capture_id,
        op_uid,
        sum(size_bytes)::BIGINT AS moved_bytes,
        sum(duration_ns)::BIGINT AS link_ns,
        sum(size_bytes) FILTER (transport = 'RDMA')::BIGINT AS rdma_bytes,
        sum(duration_ns) FILTER (transport = 'RDMA')::BIGINT AS rdma_ns
    FROM comm_traffic
    GROUP BY ALL
)

SELECT
    capture_id,
    op_uid,
    o.device_id,
    o.name,
    o.kind,
    o.group_name,
    o.retry,
    o.duration_ns,
    t.* EXCLUDE (capture_id, op_uid),
    w.transmit_ns,
    w.last_rank,
    w.is_complete,
    coalesce(e.transfer_ns, 0)::BIGINT AS transfer_ns,
    coalesce(e.wait_ns, 0)::BIGINT AS wait_ns,
    coalesce(e.unsplit_ns, 0)::BIGINT AS unsplit_ns
FROM comm_ops AS o
LEFT JOIN comm_waits AS w USING (capture_id, op_uid)
LEFT JOIN exposed AS e USING (capture_id, op_uid)
LEFT JOIN traffic AS t USING (capture_id, op_uid)
WHERE NOT o.is_warmup
