-- Do operators keep meeting input shapes that no earlier step had?
-- version: 2
-- grain: capture_id, device_id
-- into: check_results
WITH shapes AS (
    SELECT
        capture_id,
        device_id,
        operator,
        min(first_step) AS first_step,
        max(last_step) AS last_step,
        sum(total_ns) AS total_ns
    FROM kernel_groups
    WHERE input_shapes IS NOT NULL AND first_step IS NOT NULL
    GROUP BY capture_id, device_id, operator, input_shapes
),

operators AS (
    SELECT
        capture_id,
        device_id,
        operator,
        count(DISTINCT first_step) - 1 AS new_steps,
        max(last_step) - min(first_step) AS later_steps,
        sum(total_ns) AS total_ns
    FROM shapes
    GROUP BY ALL
),

varying AS (
    SELECT
        capture_id,
        device_id,
        max(later_steps) AS later_steps,
        first_names(list(operator ORDER BY total_ns DESC, operator ASC) FILTER (
            new_steps >= greatest(threshold('new_shape_steps'), threshold('new_shape_share') * later_steps)
        )) AS names
    FROM operators
    GROUP BY ALL
)

SELECT
    capture_id,
    device_id,
    'varying_shapes' AS check_id,
    coalesce(d.needs_types, if(v.later_steps >= threshold('new_shape_steps'), NULL, 'steps')) AS lacks,
    v.names IS NULL AS is_clean,
    as_names(v.names) AS place,
    '{}' AS facts,
    'SELECT operator, input_shapes, first_step, runs FROM kernel_groups WHERE ' || d.this_device || ' AND operator IN '
    || sql_values(v.names) || ' ORDER BY operator, first_step' AS evidence_sql
FROM checked_devices AS d
LEFT JOIN varying AS v USING (capture_id, device_id)
