-- One verdict per device: do many communication calls move too little to reach the bandwidth of their link?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        16e6 AS min_copy_bytes,
        1e6 AS min_rdma_bytes,
        0.2 AS max_call_share,
        0.01 AS min_uncovered_share
),

sized AS (
    SELECT
        c.*,
        coalesce(c.rdma_bytes, 0) < t.min_rdma_bytes AND c.moved_bytes - coalesce(c.rdma_bytes, 0) < t.min_copy_bytes
            AS is_small,
        avg(is_small::BIGINT) OVER (PARTITION BY c.device_id) > t.max_call_share AS are_many
    FROM exposed_calls AS c
    CROSS JOIN thresholds AS t
    WHERE c.moved_bytes > 0
),

items AS (
    SELECT
        device_id,
        op_uid AS item,
        name,
        moving_ns AS total_ns,
        exposed_moving_ns AS cost_ns
    FROM sized
    WHERE is_small AND are_many
)

SELECT
    s.device_id,
    'small_packets' AS check_id,
    s.needs_transfers AS needs,
    (f.cost_ns >= t.min_uncovered_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'moving' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'Messages under {3:.0f} MB ({4:.0f} MB over RDMA) take {2} to move (calls: {1}, such as {0}).',
        '不足 {3:.0f} MB（RDMA 不足 {4:.0f} MB）的消息传输耗时 {2}（{1} 次通信，例如 {0}）。'
    ), place, f.item_count, as_time(f.total_ns), t.min_copy_bytes / 1e6, t.min_rdma_bytes / 1e6) AS message,
    say(
        s.lang,
        'Send fewer, larger messages: raise the gradient bucket size (bucket_cap_mb) or the micro-batch, and join small tensors into one call.',
        '发送更少、更大的消息：增大梯度 bucket（bucket_cap_mb）或 micro-batch，并把小张量合并到一次调用中。'
    ) AS remedy,
    traffic_evidence(s.this_device, f.names) AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
