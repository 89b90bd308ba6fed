-- One verdict per device: do long kernels leave every pipe of their cores partly idle?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        0.8 AS busy_ratio,
        20000 AS min_kernel_ns,
        0.01 AS min_computing_share
),

items AS (
    SELECT
        g.device_id,
        g.group_id AS item,
        g.operator AS name,
        g.total_ns,
        g.total_ns * (1 - g.busy_ratio / t.busy_ratio) AS cost_ns
    FROM kernel_groups AS g
    CROSS JOIN thresholds AS t
    WHERE g.busy_ratio < t.busy_ratio AND g.total_ns > t.min_kernel_ns * g.runs
)

SELECT
    s.device_id,
    'no_busy_pipe' AS check_id,
    s.needs_pipes AS needs,
    (f.cost_ns >= t.min_computing_share * s.computing_ns) IS NOT TRUE AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'In {1} of kernels no pipe is busy {2} of the time; most is lost in {0}.',
        '共 {1} 的 kernel 没有任何流水的利用率达到 {2}，损失最多的是 {0}。'
    ), place, as_time(f.total_ns), as_percent(t.busy_ratio)) AS message,
    concat(
        CASE WHEN list_contains(f.names, 'TransData') THEN say(
            s.lang,
            'Avoid TransData with torch.npu.config.allow_internal_format = False. ',
            '设置 torch.npu.config.allow_internal_format = False 以避免 TransData。'
        ) END,
        say(
            s.lang,
            'Give these operators larger, contiguous inputs. For a kernel of your own, double-buffer it and tune its tiling with msprof op.',
            '给这些算子更大且连续的输入；自研 kernel 请开启 double buffer，并用 msprof op 调优 tiling。'
        )
    ) AS remedy,
    kernel_evidence(s.this_device, f.names, 'bound_pipe, round(avg(bound_ratio), 2) AS busy') AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
