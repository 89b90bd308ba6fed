-- One verdict per device: do blocking calls drain its queue, so that it waits for the next launch?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.01 AS min_idle_share,
        0.5 AS max_calls_per_kernel,
        10 AS min_calls
)

SELECT
    s.device_id,
    'synchronization' AS check_id,
    s.needs_cann AS needs,
    (h.idle_ns >= t.min_idle_share * s.e2e_ns OR (h.calls > t.max_calls_per_kernel * s.kernel_count AND h.calls >= t.min_calls)) IS NOT TRUE AS is_clean,
    'host' AS pool,
    h.idle_ns AS cost_ns,
    h.name AS place,
    format(say(
        s.lang,
        'The device idles for {1} after blocking calls empty its queue ({0}, calls: {2}, {3} in all, the longest {4}).',
        '阻塞调用排空队列后设备空闲 {1}（{0}，{2} 次，共 {3}，最长 {4}）。'
    ), place, as_time(h.idle_ns), h.calls, as_time(h.total_ns), as_time(h.longest_ns)) AS message,
    say(
        s.lang,
        'Take .item(), .cpu(), synchronize() and prints of tensors out of the step, and copy with non_blocking=True.',
        '把 .item()、.cpu()、synchronize() 和打印张量移出 step，并用 non_blocking=True 拷贝。'
    ) AS remedy,
    call_evidence(s.this_capture, [place]) AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN host_delays AS h ON s.device_id = h.device_id AND h.activity = 'synchronize'
