-- One verdict per device: does it wait while Python collects garbage?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.01 AS min_idle_share,
        1000000 AS min_pause_ns
)

SELECT
    s.device_id,
    'gc' AS check_id,
    coalesce(s.needs_kernels, CASE
        WHEN NOT EXISTS (SELECT 1 FROM call_totals AS c WHERE c.activity = 'gc') AND NOT EXISTS (
            SELECT 1 FROM settings AS o
            WHERE o.name = '_gc_detect_threshold' AND TRY_CAST(o.value AS DOUBLE) IS NOT NULL
        ) THEN say(s.lang, 'garbage collections: gc_detect_threshold=1', '垃圾回收记录：gc_detect_threshold=1')
    END) AS needs,
    (h.idle_ns >= t.min_idle_share * s.e2e_ns OR h.longest_ns >= t.min_pause_ns) IS NOT TRUE AS is_clean,
    'host' AS pool,
    h.idle_ns AS cost_ns,
    h.name AS place,
    format(say(
        s.lang,
        'The device idles for {1} while Python collects garbage (pauses: {2}, {3} in all, the longest {4}).',
        'Python 垃圾回收期间设备空闲 {1}（暂停 {2} 次，共 {3}，最长 {4}）。'
    ), place, as_time(h.idle_ns), h.calls, as_time(h.total_ns), as_time(h.longest_ns)) AS message,
    say(
        s.lang,
        'Call gc.freeze() and gc.disable() after start-up, and gc.collect() every few hundred steps, on all ranks in the same step.',
        '初始化后调用 gc.freeze() 和 gc.disable()，再让所有 rank 每隔几百个 step 同时调用一次 gc.collect()。'
    ) AS remedy,
    call_evidence(s.this_capture, [place]) AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN host_delays AS h ON s.device_id = h.device_id AND h.activity = 'gc'
