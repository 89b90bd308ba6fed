-- One row per framework call that launched work or was differentiated, with the innermost scope of each kind around its start.
-- version: 1
-- grain: call_uid
-- scope: private
WITH asked AS (
    SELECT
        call_uid,
        thread_id,
        start_ns,
        has_stack
    FROM framework_calls
    WHERE call_uid IN (
        SELECT l.call_uid FROM rec_links AS l
        UNION ALL
        SELECT b.forward_uid FROM backward_nodes AS b
    )
),

scopes AS (
    SELECT
        'operator' AS kind,
        call_uid,
        thread_id,
        start_ns,
        end_ns
    FROM framework_calls
    WHERE role IN ('operator', 'function')
    UNION ALL
    SELECT
        'stack' AS kind,
        call_uid,
        thread_id,
        start_ns,
        end_ns
    FROM framework_calls
    WHERE has_stack AND thread_id IN (SELECT thread_id FROM asked WHERE NOT has_stack)
    UNION ALL
    SELECT
        'backward' AS kind,
        call_uid,
        thread_id,
        start_ns,
        end_ns
    FROM framework_calls
    WHERE role = 'backward'
    UNION ALL
    SELECT
        'module' AS kind,
        call_uid,
        thread_id,
        start_ns,
        end_ns
    FROM host_calls
    WHERE level = 'python' AND starts_with(name, 'nn.Module: ')
),

-- Each instant is asked once, and is one nanosecond long, so that no question encloses another.
mixed AS (
    SELECT * FROM scopes
    UNION ALL
    SELECT DISTINCT
        k.kind,
        NULL::BIGINT AS call_uid,
        a.thread_id,
        a.start_ns,
        a.start_ns + 1 AS end_ns
    FROM asked AS a
    INNER JOIN (SELECT DISTINCT kind, thread_id FROM scopes) AS k USING (thread_id)
    WHERE k.kind <> 'stack' OR NOT a.has_stack
),

answers AS (
    SELECT
        kind,
        call_uid,
        thread_id,
        start_ns,
        lag(call_uid ORDER BY start_ns, end_ns DESC, call_uid NULLS LAST) OVER (
            PARTITION BY thread_id, kind ORDER BY end_ns DESC, start_ns, call_uid NULLS LAST ROWS UNBOUNDED PRECEDING
        ) AS scope_uid
    FROM mixed
),

innermost AS (
    SELECT
        thread_id,
        start_ns,
        max(CASE kind WHEN 'operator' THEN scope_uid END) AS operator_uid,
        max(CASE kind WHEN 'stack' THEN scope_uid END) AS stack_uid,
        max(CASE kind WHEN 'backward' THEN scope_uid END) AS backward_uid,
        max(CASE kind WHEN 'module' THEN scope_uid END) AS module_uid
    FROM answers
    WHERE call_uid IS NULL
    GROUP BY thread_id, start_ns
),

outermost AS (
    SELECT * FROM framework_calls
    WHERE role IN ('backward', 'operator', 'function') AND NOT is_inside_operator
)

SELECT
    a.call_uid,
    i.operator_uid,
    CASE WHEN a.start_ns < o.end_ns THEN o.call_uid END AS outer_uid,
    CASE WHEN a.has_stack THEN a.call_uid ELSE i.stack_uid END AS stack_uid,
    i.backward_uid,
    i.module_uid
FROM asked AS a
ASOF LEFT JOIN outermost AS o ON a.thread_id = o.thread_id AND a.start_ns >= o.start_ns
LEFT JOIN innermost AS i ON a.thread_id = i.thread_id AND a.start_ns = i.start_ns
