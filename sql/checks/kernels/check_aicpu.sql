-- One verdict per device: do operators fall back to the AI CPU?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 20000 AS min_kernel_ns
),

found AS (
    SELECT
        g.device_id,
        sum(g.runs) AS runs,
        sum(g.total_ns) AS total_ns,
        first_names(list(g.operator ORDER BY g.total_ns DESC, g.operator ASC)) AS operators,
        bool_or(contains(g.input_data_types, 'DOUBLE')) AS has_double,
        list({ 'item': g.group_id, 'cost_ns': g.total_ns }) AS claims
    FROM kernel_groups AS g
    CROSS JOIN thresholds AS t
    -- GetNext waits for the input queue, and has no other core to run on.
    WHERE g.core_type = 'AI_CPU' AND g.operator <> 'GetNext' AND g.longest_ns >= t.min_kernel_ns
    GROUP BY g.device_id
)

SELECT
    s.device_id,
    'aicpu' AS check_id,
    s.needs_types AS needs,
    f.device_id IS NULL AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(f.operators) AS place,
    format(say(
        s.lang,
        'Operators fall back to the AI CPU for {1}, above all {0}.',
        '算子回退到 AI CPU 上执行，共 {1}，主要是 {0}。'
    ), place, as_time(f.total_ns)) AS message,
    CASE WHEN f.has_double THEN say(s.lang, 'Cast float64 inputs to float32. ', '把 float64 输入转为 float32。') ELSE '' END
    || say(
        s.lang,
        'Try int32 in place of int64 inputs, and replace indexing by masks or lists with torch.where, gather or index_select.',
        '尝试把 int64 输入转为 int32，并用 torch.where、gather 或 index_select 代替掩码或列表索引。'
    ) AS remedy,
    'SELECT op_type, input_data_types, count(*) AS runs, sum(duration_ns) AS ns FROM kernels WHERE ' || s.this_device
    || ' AND core_type = ''AI_CPU'' AND NOT is_communication AND NOT is_warmup GROUP BY ALL ORDER BY ns DESC'
        AS evidence_sql
FROM check_scope AS s
LEFT JOIN found AS f ON s.device_id = f.device_id
