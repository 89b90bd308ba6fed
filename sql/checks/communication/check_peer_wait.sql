-- One verdict per device: does it stand still in communication calls, waiting for another rank?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 0.02 AS min_uncovered_share
)

SELECT
    s.device_id,
    'peer_wait' AS check_id,
    s.needs_transfers AS needs,
    (u.own_ns >= t.min_uncovered_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'waiting' AS pool,
    TRUE AS takes_rest,
    u.own_ns AS cost_ns,
    u.place,
    format(say(
        s.lang,
        'Of {1} of uncovered communication, {2} is spent waiting for a peer and {3} moving data. The longest wait is in {0}.',
        '未被掩盖的通信共 {1}，其中 {2} 在等待对端，{3} 在传输数据。等待最久的是 {0}。'
    ), u.place, as_time(s.uncovered_ns), as_time(u.waiting_ns), as_time(u.moving_ns)) AS message,
    say(
        s.lang,
        'Another rank arrives late, so a faster link will not help. Analyse all ranks together to name it (table stragglers), and fix its input, host or kernels.',
        '有其他 rank 到达较晚，提高带宽无济于事。请把所有 rank 一起分析以找出它（stragglers 表），再排查其输入、Host 或 kernel。'
    ) AS remedy,
    comm_evidence(s.this_device, 'duration_ns - transit_ns') AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN uncovered_shares AS u ON s.device_id = u.device_id AND u.pool = 'waiting'
