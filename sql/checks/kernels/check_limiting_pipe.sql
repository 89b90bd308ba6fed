-- One verdict per device: are kernels limited by a pipe that moves data or runs scalar code, rather than by arithmetic?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.8 AS busy_ratio,
        0.8 AS max_arithmetic_ratio,
        0.01 AS min_computing_share
),

items AS (
    SELECT
        g.device_id,
        g.group_id AS item,
        g.operator AS name,
        g.total_ns,
        g.total_ns * (g.busy_ratio - g.arithmetic_ratio) AS cost_ns,
        g.bound_pipe
    FROM kernel_groups AS g
    CROSS JOIN thresholds AS t
    WHERE
        g.bound_pipe NOT IN ('mac', 'vec') AND g.busy_ratio >= t.busy_ratio
        AND g.arithmetic_ratio < t.max_arithmetic_ratio
),

pipes AS (
    SELECT
        device_id,
        bound_pipe
    FROM items
    GROUP BY device_id, bound_pipe
    QUALIFY row_number() OVER (PARTITION BY device_id ORDER BY sum(cost_ns) DESC, bound_pipe ASC) = 1
)

SELECT
    s.device_id,
    'limiting_pipe' AS check_id,
    s.needs_pipes AS needs,
    (f.cost_ns >= t.min_computing_share * s.computing_ns) IS NOT TRUE AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'In {1} of kernels the arithmetic units wait for another pipe, chiefly {2}: {0}.',
        '共 {1} 的 kernel 中计算单元在等待其他流水（主要是 {2}）：{0}。'
    ), place, as_time(f.total_ns), p.bound_pipe) AS message,
    CASE WHEN p.bound_pipe = 'scalar' THEN say(
        s.lang,
        'Scalar code is the limit: make the last dimension long and contiguous, or use a vectorised operator.',
        '瓶颈是标量计算：让最后一维更长且连续，或改用向量化的算子。'
    ) ELSE say(
        s.lang,
        'Memory traffic is the limit: use 16-bit tensors, work in place, and fuse these operators with their neighbours.',
        '瓶颈是访存：使用 16 位张量和原地操作，并把这些算子与相邻算子融合。'
    ) END AS remedy,
    kernel_evidence(s.this_device, f.names, 'bound_pipe, round(avg(bound_ratio), 2) AS busy') AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
LEFT JOIN pipes AS p ON s.device_id = p.device_id
