-- One verdict per device: does it idle between kernels although the next one is already in its queue?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 0.02 AS min_idle_share
),

found AS (
    SELECT
        device_id,
        sum(idle_ns) AS idle_ns,
        coalesce(sum(idle_ns) FILTER (reason = 'queued'), 0) AS held_ns
    FROM idle_shares
    WHERE pool = 'queued'
    GROUP BY device_id
)

SELECT
    s.device_id,
    'queued_idle' AS check_id,
    s.needs_launches AS needs,
    (f.idle_ns >= t.min_idle_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'queued' AS pool,
    f.idle_ns AS cost_ns,
    format(say(
        s.lang,
        'The device idles with work in its queue: {0} held back by events, copies or the scheduler, and {1} in short gaps between kernels.',
        '队列中有任务但设备空闲：{0} 被事件、拷贝或调度阻塞，{1} 是 kernel 之间的短间隙。'
    ), as_time(f.held_ns), as_time(f.idle_ns - f.held_ns)) AS message,
    CASE
        WHEN 2 * f.held_ns < f.idle_ns THEN say(
            s.lang,
            'Each kernel has a fixed cost to start, so run fewer: fuse small operators or raise the batch size.',
            '每个 kernel 都有固定的启动开销，请减少其数量：融合小算子或增大 batch。'
        )
        WHEN EXISTS (SELECT 1 FROM settings AS o WHERE o.name = '_l2_cache' AND lower(o.value) = 'true') THEN say(
            s.lang,
            'Profile again with l2_cache=False, as collecting it may cause such gaps. If they stay, look for copies and event waits in them.',
            '采集 L2 cache 可能造成这类间隙，请用 l2_cache=False 复测；若仍存在，请查看间隙中的拷贝和事件等待。'
        )
        ELSE say(
            s.lang,
            'Look at the longest gaps in the trace: move the copies in them to a stream of their own, and drop waits between streams that are not needed.',
            '在 trace 中查看最长的间隙：把其中的拷贝移到单独的流，并去掉不必要的跨流等待。'
        )
    END AS remedy,
    'SELECT cause, start_ns, duration_ns, next_task_uid FROM idle_gaps WHERE ' || s.this_device
    || ' AND cause IN (''queued'', ''kernel_wait'') ORDER BY duration_ns DESC LIMIT 20' AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN found AS f ON s.device_id = f.device_id
