-- One verdict per device: did a communication call have to send its data again?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 4e9 AS min_timeout_ns
),

items AS (
    SELECT
        c.device_id,
        c.op_uid AS item,
        c.name,
        c.duration_ns AS total_ns,
        c.exposed_moving_ns AS cost_ns
    FROM exposed_calls AS c
    CROSS JOIN thresholds AS t
    WHERE c.retry = 1 OR (c.rdma_ns > t.min_timeout_ns AND c.duration_ns >= t.min_timeout_ns)
)

SELECT
    s.device_id,
    'retransmission' AS check_id,
    CASE WHEN f.device_id IS NULL THEN s.needs_transfers END AS needs,
    f.device_id IS NULL AS is_clean,
    'moving' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'Communication that was retried, or outlasted the RDMA timeout, takes {2} (calls: {1}, such as {0}).',
        '发生重试或超过 RDMA 超时时间的通信耗时 {2}（{1} 次，例如 {0}）。'
    ), place, f.item_count, as_time(f.total_ns)) AS message,
    say(
        s.lang,
        'Check the link and its error counters with hccn_tool -i DEVICE -stat -g, and that flow control (PFC) on the switches matches the NICs.',
        '用 hccn_tool -i DEVICE -stat -g 检查链路和错误计数，并确认交换机的流控（PFC）与网卡一致。'
    ) AS remedy,
    traffic_evidence(s.this_device, f.names) AS evidence_sql
FROM check_scope AS s
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
