-- One verdict per device: is much of its idle time without a known cause?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 0.05 AS min_idle_share
)

SELECT
    s.device_id,
    'unexplained_idle' AS check_id,
    s.needs_kernels AS needs,
    (i.idle_ns >= t.min_idle_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'unexplained' AS pool,
    i.idle_ns AS cost_ns,
    format(say(
        s.lang,
        'The device idles for {0} in gaps that no recorded launch explains.',
        '设备空闲 {0}，没有下发记录可以解释这些间隙。'
    ), as_time(i.idle_ns)) AS message,
    coalesce(format(say(s.lang, 'To find the cause, record {0}.', '要找出原因，请采集{0}。'), s.needs_launches), say(
        s.lang,
        'They come after the last kernel or between runs of a graph. Profile only the steady steps, and run more iterations per launch of a graph.',
        '这些间隙位于最后一个 kernel 之后或图的两次执行之间。请只采集稳定的 step，并让每次图下发执行更多迭代。'
    )) AS remedy,
    'SELECT start_ns, duration_ns, step_id, host_activity, host_call FROM idle_gaps WHERE ' || s.this_device
    || ' AND cause = ''unexplained'' ORDER BY duration_ns DESC LIMIT 20' AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN idle_shares AS i ON s.device_id = i.device_id AND i.pool = 'unexplained'
