-- Does the device wait while the host collects garbage, loads data, compiles or allocates, or after it synchronises?
-- These are five checks with one rule.
-- version: 1
-- grain: capture_id, device_id, check_id
-- into: check_results
WITH activities (check_id, activity, causes) AS (
    VALUES
    ('gc', 'gc', ['gc']),
    ('dataloader', 'dataloader', ['dataloader']),
    ('compile', 'compile', ['compile']),
    ('allocator', 'allocation', ['allocation']),
    ('synchronization', 'synchronize', ['synchronize', 'after_synchronize'])
),

idle_times AS (
    SELECT
        t.capture_id,
        t.device_id,
        a.activity,
        sum(t.total_ns)::BIGINT AS idle_ns
    FROM ledger_totals AS t
    INNER JOIN activities AS a ON t.cause IN a.causes
    WHERE t.kind = 'host_wait'
    GROUP BY ALL
),

-- The framework's and CANN's public names say more than the Python frames around them or the runtime calls inside.
chief_calls AS (
    SELECT * FROM call_totals
    WHERE activity IS NOT NULL
    QUALIFY row_number() OVER (
        PARTITION BY capture_id, activity ORDER BY level IN ('python', 'runtime') ASC, total_ns DESC, name ASC, level ASC
    ) = 1
)

SELECT
    capture_id,
    device_id,
    a.check_id,
    CASE
        WHEN i.idle_ns > 0 THEN d.needs_run
        WHEN activity = 'gc' THEN d.needs_gc
        WHEN activity = 'dataloader' THEN d.needs_operators
        ELSE d.needs_cann
    END AS lacks,
    (i.idle_ns >= threshold('host_activity_share') * d.run_ns OR (i.idle_ns > 0 AND CASE activity
        WHEN 'gc' THEN c.longest_ns >= threshold('gc_pause_ns')
        WHEN 'dataloader' THEN c.longest_ns >= threshold('dataloader_fetch_ns')
        WHEN 'compile' THEN c.total_ns >= threshold('compile_calls_share') * d.run_ns
        WHEN 'allocation' THEN c.total_ns >= threshold('allocator_calls_ns')
        ELSE c.calls >= threshold('synchronize_calls') AND c.calls > threshold('synchronize_ratio') * d.kernel_count
    END)) IS NOT TRUE AS is_clean,
    i.idle_ns AS cost_ns,
    c.name AS place,
    json_object('calls', c.calls, 'calls_ns', c.total_ns, 'longest_ns', c.longest_ns) AS facts,
    ledger_evidence(d.this_device, 'kind = ''host_wait'' AND cause IN ' || sql_values(a.causes), 'cause, host_call') AS evidence_sql
FROM checked_devices AS d
CROSS JOIN activities AS a
LEFT JOIN idle_times AS i USING (capture_id, device_id, activity)
LEFT JOIN chief_calls AS c USING (capture_id, activity)
