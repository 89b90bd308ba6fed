-- One verdict per device: does it wait while memory is taken from the driver or given back?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.01 AS min_idle_share,
        10000000 AS min_call_total_ns
)

SELECT
    s.device_id,
    'allocator' AS check_id,
    s.needs_cann AS needs,
    (h.idle_ns >= t.min_idle_share * s.e2e_ns OR h.total_ns >= t.min_call_total_ns) IS NOT TRUE AS is_clean,
    'host' AS pool,
    h.idle_ns AS cost_ns,
    h.name AS place,
    format(say(
        s.lang,
        'The device idles for {1} while memory is allocated or freed ({0}, calls: {2}, {3} in all, the longest {4}).',
        '申请或释放内存期间设备空闲 {1}（{0}，{2} 次，共 {3}，最长 {4}）。'
    ), place, as_time(h.idle_ns), h.calls, as_time(h.total_ns), as_time(h.longest_ns)) AS message,
    say(
        s.lang,
        'Reuse buffers and remove calls of empty_cache(). If memory is nearly full, shrink the batch so that the allocator can keep its cache.',
        '复用缓冲区并去掉 empty_cache() 调用；若显存接近用满，请减小 batch，让分配器保留缓存。'
    ) AS remedy,
    call_evidence(s.this_capture, [place]) AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN host_delays AS h ON s.device_id = h.device_id AND h.activity = 'allocation'
