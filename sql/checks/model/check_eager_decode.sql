-- Does the device wait for launches in decode steps that no graph replayed?
-- version: 1
-- grain: capture_id, device_id
-- into: check_results
WITH decoding AS (
    SELECT
        capture_id,
        device_id,
        count(*) AS decode_steps,
        count(e.step_id) AS eager_steps,
        median(s.duration_ns) FILTER (e.step_id IS NOT NULL) AS eager_ns,
        median(s.duration_ns) FILTER (e.step_id IS NULL) AS replayed_ns,
        as_names(list(DISTINCT s.tokens ORDER BY s.tokens) FILTER (e.step_id IS NOT NULL AND s.tokens IS NOT NULL)[1:5]) AS tokens
    FROM steps AS s
    LEFT JOIN eager_steps AS e USING (capture_id, device_id, step_id)
    WHERE s.kind = 'decode'
    GROUP BY capture_id, device_id
),

idle AS (
    SELECT
        capture_id,
        device_id,
        sum(total_ns)::BIGINT AS idle_ns
    FROM ledger_totals
    WHERE is_eager
    GROUP BY capture_id, device_id
)

SELECT
    capture_id,
    device_id,
    'eager_decode' AS check_id,
    d.needs_run AS lacks,
    (i.idle_ns >= threshold('device_wait_share') * d.run_ns) IS NOT TRUE AS is_clean,
    i.idle_ns AS cost_ns,
    'decode' AS place,
    json_object(
        'decode_steps', s.decode_steps, 'eager_steps', s.eager_steps, 'eager_ns', s.eager_ns, 'replayed_ns', s.replayed_ns,
        'tokens', nullif(s.tokens, ''), if(s.replayed_ns IS NULL, 'no_graphs', 'some_graphs'), TRUE
    ) AS facts,
    ledger_evidence(d.this_device, eager_idle_condition(d.this_device), 'step_id, kind') AS evidence_sql
FROM decoding AS s
INNER JOIN checked_devices AS d USING (capture_id, device_id)
LEFT JOIN idle AS i USING (capture_id, device_id)
