-- One verdict per device: does it wait for the host to launch work? This takes what no specific check has claimed.
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 0.02 AS min_idle_share
),

by_call AS (
    SELECT
        device_id,
        CASE WHEN host_activity = 'operator' THEN host_call END AS host_call,
        count(*) AS gaps,
        sum(duration_ns) AS idle_ns
    FROM idle_gaps
    WHERE cause = 'host_wait'
    GROUP BY ALL
),

found AS (
    SELECT
        device_id,
        sum(gaps) AS gaps,
        sum(idle_ns) AS idle_ns,
        first_names(list(host_call ORDER BY idle_ns DESC, host_call ASC) FILTER (host_call IS NOT NULL)) AS names
    FROM by_call
    GROUP BY device_id
),

overhead AS (
    SELECT string_agg(name, ', ' ORDER BY name) AS options
    FROM settings
    WHERE name IN ('with_stack', 'with_modules', 'record_shapes', 'profile_memory') AND lower(value) = 'true'
)

SELECT
    s.device_id,
    'host_bound' AS check_id,
    s.needs_launches AS needs,
    (f.idle_ns >= t.min_idle_share * s.e2e_ns) IS NOT TRUE AS is_clean,
    'host' AS pool,
    TRUE AS takes_rest,
    as_names(f.names) AS place,
    concat(format(say(
        s.lang,
        'The device idles for {0} because the host launches work late (gaps: {1}).',
        'Host 下发不及时，设备空闲 {0}（{1} 处）。'
    ), as_time(f.idle_ns), f.gaps), format(say(s.lang, ' The host is then in {0}.', '此时 Host 在执行 {0}。'), place)) AS message,
    concat(say(
        s.lang,
        'Launch fewer and larger operators: raise the batch size, fuse operators, or capture a graph. Try TASK_QUEUE_ENABLE=2 and CPU_AFFINITY_CONF=1.',
        '下发更少、更大的算子：增大 batch、融合算子或使用图模式；可尝试 TASK_QUEUE_ENABLE=2 和 CPU_AFFINITY_CONF=1。'
    ), format(say(
        s.lang,
        ' Profiling with {0} slows the host, so first measure again without.',
        '开启 {0} 会拖慢 Host，请先关闭后复测。'
    ), o.options)) AS remedy,
    'SELECT host_activity, host_call, count(*) AS gaps, sum(duration_ns) AS ns FROM idle_gaps WHERE ' || s.this_device
    || ' AND cause = ''host_wait'' GROUP BY ALL ORDER BY ns DESC' AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
CROSS JOIN overhead AS o
LEFT JOIN found AS f ON s.device_id = f.device_id
