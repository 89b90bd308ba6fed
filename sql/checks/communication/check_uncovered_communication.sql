-- One row per device that stands still in communication which the capture cannot split into waiting and moving.
-- It has no verdict for the others: peer_wait and data_transfer speak for them.
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 0.02 AS min_uncovered_share
)

SELECT
    s.device_id,
    'uncovered_communication' AS check_id,
    'unsplit' AS pool,
    TRUE AS takes_rest,
    u.own_ns AS cost_ns,
    u.place,
    concat(format(say(
        s.lang,
        'Uncovered communication takes {0}. For {1} of it, the capture does not say whether it waits for a peer or moves data.',
        '未被掩盖的通信共 {0}，其中 {1} 无法区分是在等待对端还是在传输数据。'
    ), as_time(s.uncovered_ns), as_time(u.own_ns)), format(say(
        s.lang, ' The costliest call is {0}.', '耗时最多的是 {0}。'
    ), u.place)) AS message,
    say(
        s.lang,
        'Analyse all ranks together to see whether one arrives late (table stragglers), or profile at Level1. If none does, overlap these calls with computing.',
        '请把所有 rank 一起分析，看是否有 rank 迟到（stragglers 表），或用 Level1 采集；若没有，请让这些通信与计算重叠。'
    ) AS remedy,
    CASE
        WHEN u.place IS NULL THEN 'SELECT e2e_ns, computing_ns, uncovered_ns, free_ns FROM overall WHERE ' || s.this_device
        ELSE comm_evidence(s.this_device, 'duration_ns')
    END AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
INNER JOIN uncovered_shares AS u ON s.device_id = u.device_id AND u.pool = 'unsplit'
WHERE u.own_ns >= t.min_uncovered_share * s.e2e_ns
