-- Does the device stand still with work in its queue, while it only copies, or for no recorded reason? These are three
-- checks with one rule.
-- version: 1
-- grain: capture_id, device_id, check_id
-- into: check_results
WITH kinds (check_id, kind) AS (
    VALUES ('queued_idle', 'queued'), ('copies', 'copy'), ('unexplained_idle', 'unexplained')
),

idle_times AS (
    SELECT
        capture_id,
        device_id,
        kind,
        sum(total_ns) FILTER (NOT is_eager)::BIGINT AS idle_ns,
        bool_or(is_eager) AS has_eager,
        sum(total_ns) FILTER (cause = 'held') AS held_ns,
        sum(total_ns) FILTER (cause = 'kernel_wait') AS short_gaps_ns
    FROM ledger_totals
    GROUP BY ALL
),

l2_collectors AS (
    SELECT DISTINCT capture_id FROM settings
    WHERE name = '_l2_cache' AND lower(value) = 'true'
)

SELECT
    capture_id,
    device_id,
    k.check_id,
    -- Without launches, only the shortest gaps are known to be queued. They can prove a fault, but not its absence.
    if(kind = 'unexplained' OR i.idle_ns >= threshold('device_wait_share') * d.run_ns, d.needs_run, d.needs_launches) AS lacks,
    (i.idle_ns >= d.run_ns * if(kind = 'unexplained', threshold('unexplained_share'), threshold('device_wait_share'))) IS NOT TRUE AS is_clean,
    i.idle_ns AS cost_ns,
    json_object('held_ns', i.held_ns, 'short_gaps_ns', i.short_gaps_ns, CASE
        WHEN kind = 'copy' THEN 'copies'
        WHEN kind = 'unexplained' AND d.needs_launches IS NULL THEN 'launches_known'
        WHEN kind = 'unexplained' THEN if(d.has_pytorch, 'record_with_pytorch', 'record_with_msprof')
        WHEN 2 * i.short_gaps_ns > i.idle_ns THEN 'many_kernels'
        WHEN l.capture_id IS NOT NULL THEN 'l2_cache'
        ELSE 'held'
    END, TRUE) AS facts,
    ledger_evidence(d.this_device, 'kind IN ' || sql_values([kind]) || unless_eager(d.this_device, i.has_eager), 'step_id, cause, arg_max(start_ns, duration_ns) AS longest_start_ns') AS evidence_sql
FROM checked_devices AS d
CROSS JOIN kinds AS k
LEFT JOIN idle_times AS i USING (capture_id, device_id, kind)
LEFT JOIN l2_collectors AS l USING (capture_id)
