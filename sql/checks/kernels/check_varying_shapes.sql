-- One verdict per device: do operators keep meeting input shapes that no earlier step had?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        2 AS min_new_steps,
        0.5 AS min_new_step_share
),

shapes AS (
    SELECT
        device_id,
        operator,
        min(first_step) AS first_step,
        max(last_step) AS last_step,
        sum(total_ns) AS total_ns
    FROM kernel_groups
    WHERE input_shapes IS NOT NULL AND first_step IS NOT NULL
    GROUP BY device_id, operator, input_shapes
),

operators AS (
    SELECT
        device_id,
        operator,
        count(*) AS shape_count,
        count(DISTINCT first_step) - 1 AS new_steps,
        max(last_step) - min(first_step) AS later_steps,
        sum(total_ns) AS total_ns
    FROM shapes
    GROUP BY device_id, operator
),

found AS (
    SELECT
        o.device_id,
        max(o.later_steps) >= any_value(t.min_new_steps) AS has_steps,
        first_names(list(o.operator ORDER BY o.total_ns DESC, o.operator ASC) FILTER (
            o.new_steps >= greatest(t.min_new_steps, t.min_new_step_share * o.later_steps)
        )) AS names
    FROM operators AS o
    CROSS JOIN thresholds AS t
    GROUP BY o.device_id
)

SELECT
    s.device_id,
    'varying_shapes' AS check_id,
    coalesce(s.needs_types, CASE WHEN f.has_steps IS NOT TRUE THEN say(
        s.lang,
        'three steps with shapes: schedule(active=3) or more, or --step-marker',
        '至少三个带 shape 的 step：schedule(active=3) 以上，或 --step-marker'
    ) END) AS needs,
    f.names IS NULL AS is_clean,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        'Input shapes change from step to step for {0}. Each new shape is tiled or compiled again on the host.',
        '{0} 的输入 shape 逐 step 变化，每个新 shape 都要在 Host 上重新 tiling 或编译。'
    ), place) AS message,
    say(
        s.lang,
        'Pad or bucket the inputs to a few sizes, and call torch_npu.npu.set_compile_mode(jit_compile=False).',
        '把输入补齐或分桶到少数几种大小，并调用 torch_npu.npu.set_compile_mode(jit_compile=False)。'
    ) AS remedy,
    kernel_evidence(s.this_device, f.names, 'min(step_id) AS first_step') AS evidence_sql
FROM check_scope AS s
LEFT JOIN found AS f ON s.device_id = f.device_id
