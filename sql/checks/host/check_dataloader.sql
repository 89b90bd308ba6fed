-- One verdict per device: does it wait for the next batch?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.01 AS min_idle_share,
        10000000 AS min_fetch_ns
)

SELECT
    s.device_id,
    'dataloader' AS check_id,
    s.needs_operators AS needs,
    (h.idle_ns >= t.min_idle_share * s.e2e_ns OR h.longest_ns >= t.min_fetch_ns) IS NOT TRUE AS is_clean,
    'host' AS pool,
    h.idle_ns AS cost_ns,
    h.name AS place,
    format(say(
        s.lang,
        'The device idles for {1} while the data loader fetches a batch (fetches: {2}, {3} in all, the longest {4}).',
        'DataLoader 取数据期间设备空闲 {1}（取数 {2} 次，共 {3}，最长 {4}）。'
    ), place, as_time(h.idle_ns), h.calls, as_time(h.total_ns), as_time(h.longest_ns)) AS message,
    say(
        s.lang,
        'Raise num_workers and prefetch_factor, set pin_memory=True and persistent_workers=True, and keep the data on a local disk.',
        '增大 num_workers 和 prefetch_factor，设置 pin_memory=True 和 persistent_workers=True，并把数据放在本地磁盘。'
    ) AS remedy,
    call_evidence(s.this_capture, [place]) AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN host_delays AS h ON s.device_id = h.device_id AND h.activity = 'dataloader'
