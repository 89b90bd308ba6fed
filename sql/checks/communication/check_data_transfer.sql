-- One verdict per device: does it stand still while communication calls move data?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 0.02 AS min_uncovered_share
)

SELECT
    s.device_id,
    'data_transfer' AS check_id,
    s.needs_transfers AS needs,
    (u.own_ns >= t.min_uncovered_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'moving' AS pool,
    TRUE AS takes_rest,
    u.own_ns AS cost_ns,
    u.place,
    format(say(
        s.lang,
        'Of {1} of uncovered communication, {3} is spent moving data and {2} waiting for a peer. The longest transfer is in {0}.',
        '未被掩盖的通信共 {1}，其中 {3} 在传输数据，{2} 在等待对端。传输最久的是 {0}。'
    ), u.place, as_time(s.uncovered_ns), as_time(u.waiting_ns), as_time(u.moving_ns)) AS message,
    say(
        s.lang,
        'Overlap it with computing (async_op=True, overlapped gradient reduction), or move less: 16-bit gradients, more accumulation steps, groups within one host.',
        '让通信与计算重叠（async_op=True、梯度归约重叠），或减少通信量：16 位梯度、更多的梯度累积、把通信组放在同一台主机内。'
    ) AS remedy,
    comm_evidence(s.this_device, 'transit_ns') AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN uncovered_shares AS u ON s.device_id = u.device_id AND u.pool = 'moving'
