-- One verdict per device: does it wait while operators go through the online compiler?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.01 AS min_idle_share,
        0.1 AS min_call_share
)

SELECT
    s.device_id,
    'compile' AS check_id,
    s.needs_cann AS needs,
    (h.idle_ns >= t.min_idle_share * s.e2e_ns OR h.total_ns >= t.min_call_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'host' AS pool,
    h.idle_ns AS cost_ns,
    h.name AS place,
    format(say(
        s.lang,
        'The device idles for {1} while operators take the compile path ({0}, calls: {2}, {3} in all, the longest {4}).',
        '算子走在线编译路径期间设备空闲 {1}（{0}，{2} 次，共 {3}，最长 {4}）。'
    ), place, as_time(h.idle_ns), h.calls, as_time(h.total_ns), as_time(h.longest_ns)) AS message,
    say(
        s.lang,
        'Call torch_npu.npu.set_compile_mode(jit_compile=False) and set torch.npu.config.allow_internal_format = False. Profile after warm-up.',
        '调用 torch_npu.npu.set_compile_mode(jit_compile=False)，设置 torch.npu.config.allow_internal_format = False，并在预热之后采集。'
    ) AS remedy,
    call_evidence(s.this_capture, [place]) AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN host_delays AS h ON s.device_id = h.device_id AND h.activity = 'compile'
