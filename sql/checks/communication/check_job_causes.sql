-- What holds up a job is a finding, on the device at fault or else on the device that waits longest.
-- version: 1
-- grain: none
-- into: check_results
SELECT
    capture_id,
    device_id,
    check_id,
    -- A late start is not the steady state, so there is nothing to gain.
    CASE WHEN verdict <> 'late_start' THEN cost_ns END AS cost_ns,
    coalesce(json_extract_string(facts, 'culprit'), job_id) AS place,
    facts,
    CASE
        WHEN verdict = 'slow_link' THEN
            'SELECT step_id, src_rank, dst_rank, transport, size_bytes, duration_ns, lost_ns AS cost_ns FROM slow_links WHERE '
            || device_filter(capture_id, device_id) || ' ORDER BY cost_ns DESC'
        WHEN waiter_capture_id IS NULL THEN 'SELECT rank, reason, excess_ns, caused_wait_ns, 0 AS cost_ns FROM stragglers WHERE '
            || device_filter(capture_id, device_id)
        ELSE ledger_call_evidence(device_filter(waiter_capture_id, waiter_device_id), concat(
            'kind = ''peer_wait'' AND (capture_id, op_uid) IN (SELECT (capture_id, op_uid) FROM wait_causes WHERE cause_id = ', cause_id, ')'
        ))
    END AS evidence_sql
FROM job_causes
