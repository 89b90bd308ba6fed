-- One verdict per device: do operators fall back to the AI CPU?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 20000 AS min_kernel_ns
),

items AS (
    SELECT
        g.device_id,
        g.group_id AS item,
        g.operator AS name,
        g.total_ns,
        g.total_ns AS cost_ns,
        g.input_data_types
    FROM kernel_groups AS g
    CROSS JOIN thresholds AS t
    -- GetNext waits for the input queue, and has no other core to run on.
    WHERE g.core_type = 'AI_CPU' AND g.operator <> 'GetNext' AND g.longest_ns >= t.min_kernel_ns
)

SELECT
    s.device_id,
    'aicpu' AS check_id,
    s.needs_types AS needs,
    f.device_id IS NULL AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'Operators fall back to the AI CPU for {1}: {0}.',
        '算子回退到 AI CPU 上执行，共 {1}：{0}。'
    ), place, as_time(f.total_ns)) AS message,
    concat(
        CASE WHEN s.device_id IN (SELECT i.device_id FROM items AS i WHERE contains(i.input_data_types, 'DOUBLE'))
            THEN say(s.lang, 'Cast float64 inputs to float32. ', '把 float64 输入转为 float32。')
        END,
        say(
            s.lang,
            'Try int32 in place of int64 inputs, and torch.where, gather or index_select in place of indexing by masks or lists.',
            '尝试把 int64 输入转为 int32，并用 torch.where、gather 或 index_select 代替掩码或列表索引。'
        )
    ) AS remedy,
    kernel_evidence(s.this_device, f.names, 'core_type, input_data_types') AS evidence_sql
FROM check_scope AS s
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
