-- One row per device and check that adds to faults: the sum of its faults.
-- version: 1
-- grain: capture_id, device_id, check_id
-- into: check_results
WITH by_name AS (
    SELECT
        capture_id,
        device_id,
        check_id,
        advice,
        name,
        coalesce(detail, name) AS detail,
        count(op_uid) AS calls,
        sum(cost_ns) AS cost_ns,
        sum(spared_ns) AS spared_ns,
        sum(weight_ns) AS weight_ns,
        min(facts) AS facts
    FROM counted_faults
    GROUP BY ALL
),

totals AS (
    SELECT
        capture_id,
        device_id,
        check_id,
        first_names(list(name ORDER BY weight_ns DESC, name ASC)) AS names,
        sum(calls)::BIGINT AS calls,
        sum(cost_ns)::BIGINT AS cost_ns,
        sum(spared_ns)::BIGINT AS spared_ns,
        min(facts) AS facts
    FROM by_name
    GROUP BY ALL
),

-- A finding gives only the advice that fits the operators which it names, and one piece of advice for each.
chief_advice AS (
    SELECT * FROM by_name
    QUALIFY row_number() OVER (PARTITION BY capture_id, device_id, check_id, name, detail ORDER BY weight_ns DESC, advice ASC) = 1
),

advice AS (
    SELECT
        capture_id,
        device_id,
        check_id,
        b.advice,
        as_names(first_names(list(b.detail ORDER BY b.weight_ns DESC, b.detail ASC))) AS details
    FROM chief_advice AS b
    INNER JOIN totals AS t USING (capture_id, device_id, check_id)
    WHERE b.name IN t.names AND b.advice IS NOT NULL
    GROUP BY ALL
),

advice_facts AS (
    SELECT
        capture_id,
        device_id,
        check_id,
        to_json(map_from_entries(list((advice, details) ORDER BY advice))) AS facts
    FROM advice
    GROUP BY ALL
)

SELECT
    capture_id,
    device_id,
    check_id,
    c.lacks,
    t.cost_ns IS NULL AS is_clean,
    t.cost_ns,
    as_names(t.names) AS place,
    json_merge_patch(
        '{}', json_object('spared_ns', t.spared_ns, 'calls', nullif(t.calls, 0)), coalesce(t.facts, '{}'), coalesce(a.facts, '{}')
    ) AS facts,
    CASE
        WHEN t.calls > 0 THEN 'SELECT name, size_bytes, retry, cost_ns FROM finding_parts JOIN comm_ops USING (capture_id, device_id, op_uid, name)'
        ELSE 'SELECT name, detail, input_shapes, input_data_types, block_num, bound_pipe, round(busy_ratio, 2) AS busy, runs, cost_ns'
            || ' FROM finding_parts JOIN kernel_groups USING (capture_id, device_id, group_id)'
    END || ' WHERE ' || device_filter(capture_id, device_id) || ' AND check_id IN ' || sql_values([check_id])
    || ' ORDER BY cost_ns DESC' AS evidence_sql
FROM (SELECT capture_id, device_id, check_id, min(lacks) AS lacks FROM faults GROUP BY ALL) AS c
LEFT JOIN totals AS t USING (capture_id, device_id, check_id)
LEFT JOIN advice_facts AS a USING (capture_id, device_id, check_id)
