-- One row per device, kind of time, cause and host call: the ledger summed, so that checks read it only once.
-- version: 1
-- grain: capture_id, device_id, kind, cause, host_call, is_eager
-- scope: private
SELECT
    capture_id,
    device_id,
    kind,
    cause,
    host_call,
    -- The launch gaps of a decode step that ran without a graph have a finding of their own.
    coalesce(start_ns < e.work_end_ns AND is_launch_gap(kind, cause), FALSE) AS is_eager,
    count(*) AS stretches,
    sum(duration_ns)::BIGINT AS total_ns
FROM ledger
LEFT JOIN eager_steps AS e USING (capture_id, device_id, step_id)
GROUP BY ALL
