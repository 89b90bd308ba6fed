-- One verdict per device: does the model synchronise its batch statistics across ranks?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 20 AS min_calls
)

SELECT
    s.device_id,
    'sync_batch_norm' AS check_id,
    s.needs_operators AS needs,
    (c.calls >= t.min_calls) IS NOT TRUE AS is_clean,
    c.name AS place,
    format(say(
        s.lang,
        'SyncBatchNorm is called {0} times, for {1} on the host. Each call waits for all ranks.',
        'SyncBatchNorm 被调用 {0} 次，Host 耗时 {1}，每次调用都要等待所有 rank。'
    ), c.calls, as_time(c.total_ns)) AS message,
    say(
        s.lang,
        'Unless the batch of one rank is very small, drop convert_sync_batchnorm and use plain BatchNorm.',
        '除非单个 rank 的 batch 很小，否则去掉 convert_sync_batchnorm，改用普通的 BatchNorm。'
    ) AS remedy,
    call_evidence(s.this_capture, [c.name]) AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN call_totals AS c ON c.level = 'op' AND c.name = 'SyncBatchNorm'
