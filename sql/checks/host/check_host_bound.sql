-- Does the device wait for launches while the host does ordinary work? That is the host idle time that GC, data loading,
-- compiling, allocation and synchronisation do not explain.
-- version: 2
-- grain: capture_id, device_id
-- into: check_results
WITH late_launches AS (
    SELECT
        capture_id,
        device_id,
        sum(total_ns) FILTER (NOT is_eager)::BIGINT AS idle_ns,
        bool_or(is_eager) AS has_eager,
        sum(total_ns) FILTER (cause = 'unrecorded' AND NOT is_eager) AS unrecorded_ns,
        first_names(list(host_call ORDER BY total_ns DESC, host_call ASC) FILTER (host_call IS NOT NULL AND NOT is_eager)) AS names
    FROM ledger_totals
    WHERE kind = 'host_wait' AND cause IN ('operator', 'unrecorded')
    GROUP BY ALL
),

slow_options AS (
    SELECT
        capture_id,
        string_agg(name, ', ' ORDER BY name) AS names
    FROM settings
    WHERE name IN ('with_stack', 'with_modules', 'record_shapes', 'profile_memory') AND lower(value) = 'true'
    GROUP BY capture_id
),

graph_users AS (
    SELECT DISTINCT capture_id FROM call_totals
    WHERE is_graph_launch(name)
)

SELECT
    capture_id,
    device_id,
    'host_bound' AS check_id,
    d.needs_launches AS lacks,
    (l.idle_ns >= threshold('device_wait_share') * d.run_ns) IS NOT TRUE AS is_clean,
    l.idle_ns AS cost_ns,
    as_names(l.names) AS place,
    json_object('unrecorded_ns', l.unrecorded_ns, 'slow_options', o.names, CASE
        WHEN g.capture_id IS NOT NULL THEN 'graphs' WHEN d.has_pytorch THEN 'eager_pytorch' ELSE 'eager'
    END, TRUE) AS facts,
    ledger_evidence(d.this_device, 'kind = ''host_wait'' AND cause IN (''operator'', ''unrecorded'')' || unless_eager(d.this_device, l.has_eager), 'cause, host_call') AS evidence_sql
FROM checked_devices AS d
LEFT JOIN late_launches AS l USING (capture_id, device_id)
LEFT JOIN slow_options AS o USING (capture_id)
LEFT JOIN graph_users AS g USING (capture_id)
