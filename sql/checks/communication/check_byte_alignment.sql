-- One verdict per device: are copies whose size is not aligned slower than aligned ones of like size?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        512 AS alignment_bytes,
        0.8 AS max_speed_ratio,
        0.005 AS min_uncovered_share
),

copies AS (
    SELECT
        c.device_id,
        c.op_uid,
        c.plane_id,
        c.transport,
        round(log2(greatest(c.size_bytes, 1))) AS size_class,
        c.size_bytes % t.alignment_bytes = 0 AS is_aligned,
        sum(c.size_bytes) AS moved_bytes,
        sum(c.duration::BIGINT) AS link_ns
    FROM comm_transfers AS c
    CROSS JOIN thresholds AS t
    WHERE c.transport NOT IN ('LOCAL', 'RDMA') AND c.size_bytes > t.alignment_bytes AND NOT c.is_warmup
    GROUP BY ALL
),

aligned AS (
    SELECT
        device_id,
        transport,
        size_class,
        sum(moved_bytes) / nullif(sum(link_ns), 0) AS speed
    FROM copies
    WHERE is_aligned
    GROUP BY device_id, transport, size_class
),

losses AS (
    SELECT
        c.op_uid,
        sum((c.link_ns - c.moved_bytes / a.speed)::BIGINT) AS lost_ns
    FROM copies AS c
    INNER JOIN aligned AS a ON c.device_id = a.device_id AND c.transport = a.transport AND c.size_class = a.size_class
    CROSS JOIN thresholds AS t
    WHERE NOT c.is_aligned AND c.moved_bytes < t.max_speed_ratio * a.speed * c.link_ns
    GROUP BY c.op_uid, c.plane_id
),

-- Planes run side by side, so a call loses what its slowest plane does.
items AS (
    SELECT
        c.device_id,
        c.op_uid AS item,
        c.name,
        max(l.lost_ns) AS total_ns,
        max(least(l.lost_ns, c.exposed_moving_ns)) AS cost_ns
    FROM exposed_calls AS c
    INNER JOIN losses AS l ON c.op_uid = l.op_uid
    GROUP BY c.device_id, c.op_uid, c.name
)

SELECT
    s.device_id,
    'byte_alignment' AS check_id,
    coalesce(s.needs_transfers, CASE
        WHEN s.communication_ns > 0 AND NOT EXISTS (SELECT 1 FROM comm_planes) THEN say(
            s.lang,
            'the tasks of communication calls: the trace or database of a Level1 profile',
            '通信算子内部的任务：Level1 采集的 trace 或数据库'
        )
    END) AS needs,
    (f.cost_ns >= t.min_uncovered_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'moving' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'Copies that are not a multiple of {3} bytes take {2} longer than aligned ones (calls: {1}, such as {0}).',
        '大小不是 {3} 字节整数倍的拷贝比对齐的多耗时 {2}（{1} 次通信，例如 {0}）。'
    ), place, f.item_count, as_time(f.total_ns), t.alignment_bytes) AS message,
    say(
        s.lang,
        'Pad the buffer so that the share of each rank is a multiple of 512 bytes.',
        '补齐缓冲区，使每个 rank 分到的数据是 512 字节的整数倍。'
    ) AS remedy,
    'SELECT size_bytes % 512 = 0 AS is_aligned, size_bytes, count(*) AS copies, avg(size_bytes / duration_ns) AS gb_per_s'
    || ' FROM comm_tasks WHERE ' || s.this_device || ' AND size_bytes > 512 AND link_type IS DISTINCT FROM ''ON_CHIP'''
    || ' GROUP BY ALL ORDER BY size_bytes DESC' AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
