-- One verdict per device: are transfers slower while kernels run than like transfers that overlap nothing?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.5 AS min_covered_share,
        0.05 AS max_alone_share,
        0.8 AS max_speed_ratio,
        0.005 AS min_uncovered_share
),

transfers AS (
    SELECT
        *,
        1 - exposed_moving_ns / moving_ns AS covered_share,
        hash(group_name, kind, rdma_bytes IS NULL, round(log2(greatest(moved_bytes, 1)))) AS likeness
    FROM exposed_calls
    WHERE moved_bytes > 0 AND link_ns > 0 AND moving_ns > 0
),

alone AS (
    SELECT
        c.device_id,
        c.likeness,
        median(c.moved_bytes / c.link_ns) AS speed
    FROM transfers AS c
    CROSS JOIN thresholds AS t
    WHERE c.covered_share <= t.max_alone_share
    GROUP BY c.device_id, c.likeness
),

items AS (
    SELECT
        c.device_id,
        c.op_uid AS item,
        c.name,
        c.moved_bytes / c.link_ns / a.speed AS speed_ratio,
        c.moving_ns * (1 - speed_ratio) AS total_ns,
        least(total_ns, c.exposed_moving_ns) AS cost_ns
    FROM transfers AS c
    INNER JOIN alone AS a ON c.device_id = a.device_id AND c.likeness = a.likeness
    CROSS JOIN thresholds AS t
    WHERE c.covered_share >= t.min_covered_share AND speed_ratio < t.max_speed_ratio
)

SELECT
    s.device_id,
    'contention' AS check_id,
    s.needs_transfers AS needs,
    (f.cost_ns >= t.min_uncovered_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'moving' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'Transfers that overlap kernels take {2} longer than like ones that run alone (calls: {1}, such as {0}).',
        '与 kernel 重叠的传输比单独执行的同类传输多耗时 {2}（{1} 次通信，例如 {0}）。'
    ), place, f.item_count, as_time(f.total_ns)) AS message,
    say(
        s.lang,
        'They compete for memory bandwidth. Time a step with the overlap switched off, and keep whichever is faster.',
        '它们在争抢内存带宽。请关闭重叠后测量 step 耗时，保留较快的配置。'
    ) AS remedy,
    traffic_evidence(s.this_device, f.names) AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
