-- One row per row of check_inputs, with the device's job and times. `run_ns` is the time that findings can count: E2E and
-- the lead-in, without the time outside the program and without waiting for a rank that started late.
-- version: 1
-- grain: capture_id, device_id
-- scope: private
WITH left_out AS (
    SELECT
        capture_id,
        device_id,
        sum(total_ns) AS total_ns
    FROM ledger_totals
    WHERE kind = 'outside' OR cause = 'late_start'
    GROUP BY ALL
),

step_counts AS (
    SELECT
        capture_id,
        device_id,
        count(*) AS steps
    FROM steps
    GROUP BY ALL
)

SELECT
    i.*,
    c.job_id,
    (t.e2e_ns + coalesce(t.lead_in_ns, 0) - coalesce(l.total_ns, 0))::BIGINT AS run_ns,
    t.computing_ns,
    t.wait_ns,
    t.transmit_ns,
    t.kernel_count,
    s.steps,
    device_filter(capture_id, device_id) AS this_device
FROM check_inputs AS i
LEFT JOIN captures AS c USING (capture_id)
LEFT JOIN overall AS t USING (capture_id, device_id)
LEFT JOIN left_out AS l USING (capture_id, device_id)
LEFT JOIN step_counts AS s USING (capture_id, device_id)
