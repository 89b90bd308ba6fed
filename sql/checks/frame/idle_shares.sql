-- One row per device and reason for idle time.
-- version: 1
-- grain: device_id, pool, reason
-- scope: private
SELECT
    device_id,
    if(kind = 'host_wait', 'host', kind) AS pool,
    CASE cause WHEN 'after_synchronize' THEN 'synchronize' WHEN 'held' THEN 'queued' ELSE coalesce(cause, kind) END AS reason,
    sum(duration_ns)::BIGINT AS idle_ns
FROM ledger
WHERE kind IN ('host_wait', 'queued', 'unexplained')
GROUP BY ALL
