-- One verdict per device: does it spend time on operators that torch_npu offers as one fused call?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 0.01 AS min_computing_share
),

launched AS (
    SELECT
        w.task_uid,
        m.replacement,
        -- The fused kernel will take about as long as the longest that it replaces.
        row_number() OVER (
            PARTITION BY w.device_id, m.thread_id, m.start_ns ORDER BY w.duration_ns DESC, w.task_uid ASC
        ) > 1 AS is_spared
    FROM work_launches AS w
    ASOF INNER JOIN fused_api_matches AS m ON w.issue_thread_id = m.thread_id AND w.issue_ns >= m.start_ns
    WHERE w.issue_ns <= m.end_ns AND NOT w.is_communication
),

items AS (
    SELECT
        k.device_id,
        k.group_id AS item,
        l.replacement AS name,
        sum(k.duration_ns) AS total_ns,
        sum(k.duration_ns) FILTER (l.is_spared) AS cost_ns,
        any_value(k.operator) AS operator
    FROM grouped_kernels AS k
    INNER JOIN launched AS l ON k.task_uid = l.task_uid
    GROUP BY k.device_id, k.group_id, l.replacement
),

replaced AS (
    SELECT
        device_id,
        first_names(list(operator ORDER BY total_ns DESC, operator ASC)) AS operators
    FROM items
    GROUP BY device_id
)

SELECT
    s.device_id,
    'fused_api' AS check_id,
    coalesce(s.needs_operators, s.needs_launches) AS needs,
    (f.total_ns >= t.min_computing_share * s.computing_ns) IS NOT TRUE AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(r.operators) AS place,
    format(say(
        s.lang,
        '{1} of kernels come from code for which a fused API exists: {0}.',
        '共 {1} 的 kernel 来自有融合 API 可替换的代码：{0}。'
    ), place, as_time(f.total_ns)) AS message,
    concat(
        format(say(s.lang, 'Use {0}.', '改用 {0}。'), as_names(f.names)),
        CASE WHEN 'torch_npu.fast_gelu' IN f.names THEN say(
            s.lang, ' fast_gelu is an approximation, so check accuracy.', 'fast_gelu 是近似计算，请核对精度。'
        ) END
    ) AS remedy,
    'SELECT coalesce(op_type, name) AS op, outer_operator, module, count(*) AS runs, sum(duration_ns) AS ns FROM kernels'
    || ' LEFT JOIN launches USING (capture_id, device_id, task_uid) WHERE ' || s.this_device || ' AND op IN '
    || sql_values(r.operators) || ' GROUP BY ALL ORDER BY ns DESC' AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
LEFT JOIN replaced AS r ON s.device_id = r.device_id
