-- One verdict per device: do the same kernels keep following each other, either starved by the host or bound by memory?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        6 AS min_repeats,
        0.4 AS max_kernel_share,
        0.8 AS min_move_ratio,
        0.01 AS min_computing_share
),

-- A longer sequence is a chain of pairs, and a kernel is the second of only one, so none is counted twice.
neighbours AS (
    SELECT
        device_id,
        task_uid,
        group_id,
        duration_ns,
        lag(group_id) OVER stream AS previous_id,
        lag(duration_ns) OVER stream AS previous_ns
    FROM grouped_kernels
    WINDOW stream AS (PARTITION BY device_id, stream_id ORDER BY start_ns, task_uid)
),

pairs AS (
    SELECT
        n.device_id,
        n.previous_id,
        n.group_id,
        coalesce(
            n.previous_ns + n.duration_ns < t.max_kernel_share * (n.previous_ns + n.duration_ns + g.end_ns - g.start_ns),
            FALSE
        ) AS is_starved,
        count(*) AS repeats,
        sum(n.duration_ns) AS total_ns,
        sum(least(n.previous_ns, n.duration_ns)) AS cost_ns
    FROM neighbours AS n
    CROSS JOIN thresholds AS t
    LEFT JOIN (SELECT * FROM idle_gaps WHERE cause = 'host_wait') AS g ON n.task_uid = g.next_task_uid
    GROUP BY ALL
),

fusible AS (
    SELECT
        p.*,
        a.operator || ' > ' || b.operator AS name,
        [a.operator, b.operator] AS operators
    FROM pairs AS p
    INNER JOIN kernel_groups AS a ON p.device_id = a.device_id AND p.previous_id = a.group_id
    INNER JOIN kernel_groups AS b ON p.device_id = b.device_id AND p.group_id = b.group_id
    CROSS JOIN thresholds AS t
    WHERE
        p.repeats >= t.min_repeats
        AND a.core_type IS DISTINCT FROM 'AI_CPU' AND b.core_type IS DISTINCT FROM 'AI_CPU'
        AND (p.is_starved OR (a.vector_move_ratio > t.min_move_ratio AND b.vector_move_ratio > t.min_move_ratio))
),

items AS (
    SELECT
        device_id,
        group_id AS item,
        first(name ORDER BY cost_ns DESC, name ASC) AS name,
        sum(total_ns) AS total_ns,
        sum(cost_ns) AS cost_ns
    FROM fusible
    GROUP BY device_id, group_id
),

chief AS (
    SELECT
        device_id,
        first(operators ORDER BY cost_ns DESC, name ASC) AS operators,
        sum(repeats) AS repeats,
        2 * sum(is_starved::BIGINT * cost_ns) > sum(cost_ns) AS is_starved
    FROM fusible
    GROUP BY device_id
)

SELECT
    s.device_id,
    'fusible_kernels' AS check_id,
    CASE WHEN s.needs_launches IS NOT NULL THEN s.needs_pipes END AS needs,
    (f.cost_ns >= t.min_computing_share * s.computing_ns) IS NOT TRUE AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(CASE WHEN c.is_starved THEN say(
        s.lang,
        'Short kernels follow each other {1} times with the device waiting in between: {0}.',
        '短 kernel 相继执行 {1} 次，其间设备在等待：{0}。'
    ) ELSE say(
        s.lang,
        'Memory-bound kernels follow each other {1} times, each making its own pass over memory: {0}.',
        '访存受限的 kernel 相继执行 {1} 次，每个都单独读写一遍内存：{0}。'
    ) END, place, c.repeats) AS message,
    say(
        s.lang,
        'Fuse each sequence into one kernel, with torch.compile or a fused torch_npu operator, or capture it in a graph.',
        '用 torch.compile 或 torch_npu 的融合算子把每个序列合成一个 kernel，或把它捕获成图。'
    ) AS remedy,
    'SELECT previous, op, count(*) AS runs, sum(duration_ns) AS ns FROM (SELECT coalesce(op_type, name) AS op, duration_ns,'
    || ' lag(op) OVER (PARTITION BY stream_id ORDER BY start_ns) AS previous FROM kernels WHERE ' || s.this_device
    || ') WHERE op IN ' || sql_values(c.operators) || ' GROUP BY ALL ORDER BY ns DESC' AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
LEFT JOIN chief AS c ON s.device_id = c.device_id
