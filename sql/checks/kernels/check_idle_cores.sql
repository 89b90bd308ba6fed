-- One verdict per device: does the last wave of a kernel's blocks leave cores idle?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        20000 AS min_kernel_ns,
        0.01 AS min_computing_share
),

items AS (
    SELECT
        g.device_id,
        g.group_id AS item,
        g.operator AS name,
        g.total_ns,
        nullif(CASE
            WHEN g.core_type IN ('AI_CORE', 'MIX_AIC') THEN d.cube_cores
            WHEN g.core_type IN ('AI_VECTOR_CORE', 'MIX_AIV') THEN d.vector_cores
        END, 0) AS cores,
        g.total_ns * (1 - g.block_num / (ceil(g.block_num / cores) * cores)) AS cost_ns
    FROM kernel_groups AS g
    INNER JOIN devices AS d ON g.device_id = d.device_id
    CROSS JOIN thresholds AS t
    WHERE g.block_num % cores > 0 AND g.total_ns > t.min_kernel_ns * g.runs
)

SELECT
    s.device_id,
    'idle_cores' AS check_id,
    coalesce(s.needs_types, CASE WHEN d.cube_cores IS NULL THEN say(
        s.lang,
        'the number of cores: keep the PROF_* folder, with data_simplification=False',
        '核数：请保留 PROF_* 目录（data_simplification=False）'
    ) END) AS needs,
    (f.cost_ns >= t.min_computing_share * s.computing_ns) IS NOT TRUE AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'In {1} of kernels the blocks do not divide evenly among the cores, so some cores idle: {0}.',
        '共 {1} 的 kernel 的 block 数不是核数的整数倍，部分核空闲：{0}。'
    ), place, as_time(f.total_ns)) AS message,
    format(say(
        s.lang,
        'Enlarge or reshape their inputs, or retile them, so that the blocks are a multiple of the cores ({0} cube, {1} vector).',
        '增大或调整输入，或重新 tiling，使 block 数为核数（Cube {0} 个，Vector {1} 个）的整数倍。'
    ), d.cube_cores, coalesce(d.vector_cores, 0)) AS remedy,
    kernel_evidence(s.this_device, f.names, 'core_type, block_num') AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN devices AS d ON s.device_id = d.device_id
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
