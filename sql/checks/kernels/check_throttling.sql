-- One verdict per device: do kernels run below the rated clock? A low clock between kernels only saves power.
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.05 AS min_drop,
        0.001 AS min_computing_share
),

clocks AS (
    SELECT
        f.device_id,
        coalesce(any_value(d.core_mhz), max(f.mhz)) AS rated_mhz,
        min(f.mhz) AS lowest_mhz
    FROM frequencies AS f
    LEFT JOIN devices AS d ON f.device_id = d.device_id
    GROUP BY f.device_id
),

readings AS (
    SELECT
        f.device_id,
        f.time_ns,
        greatest(0, 1 - f.mhz / c.rated_mhz) AS clock_drop
    FROM frequencies AS f
    INNER JOIN clocks AS c ON f.device_id = c.device_id
    WHERE c.lowest_mhz < c.rated_mhz
),

items AS (
    SELECT
        k.device_id,
        k.group_id AS item,
        any_value(k.operator) AS name,
        sum(k.duration_ns) AS total_ns,
        sum((k.duration_ns * r.clock_drop)::BIGINT) AS cost_ns
    FROM grouped_kernels AS k
    -- The clock at its middle stands for the whole kernel.
    ASOF INNER JOIN readings AS r ON k.device_id = r.device_id AND k.start_ns + k.duration_ns // 2 >= r.time_ns
    WHERE k.core_type IS DISTINCT FROM 'AI_CPU'
    GROUP BY k.device_id, k.group_id
    HAVING cost_ns >= (SELECT t.min_drop FROM thresholds AS t) * total_ns
)

SELECT
    s.device_id,
    'throttling' AS check_id,
    coalesce(s.needs_kernels, CASE WHEN c.device_id IS NULL THEN say(
        s.lang,
        'readings of the AI Core clock: torch_npu.profiler on an Atlas A2 or later, with its database or trace',
        'AI Core 频率数据：在 Atlas A2 及以上用 torch_npu.profiler 采集，并保留其数据库或 trace'
    ) END) AS needs,
    (f.cost_ns >= t.min_computing_share * s.computing_ns) IS NOT TRUE AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        '{1} of kernels ran on average {2} below the clock of {3:.0f} MHz: {0}.',
        '共 {1} 的 kernel 运行时频率平均比 {3:.0f} MHz 低 {2}：{0}。'
    ), place, as_time(f.total_ns), as_percent(f.cost_ns / f.total_ns), c.rated_mhz) AS message,
    say(
        s.lang,
        'Check the temperature and the power cap of this device with npu-smi info, and its cooling.',
        '用 npu-smi info 检查该卡的温度和功耗上限，并检查散热。'
    ) AS remedy,
    'SELECT time_ns, mhz FROM frequencies WHERE ' || s.this_device || ' ORDER BY time_ns' AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN clocks AS c ON s.device_id = c.device_id
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
