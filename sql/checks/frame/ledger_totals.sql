-- One row per device, kind of time, cause and host call: the ledger summed, so that checks read it only once.
-- version: 1
-- grain: capture_id, device_id, kind, cause, host_call
-- scope: private
SELECT
    capture_id,
    device_id,
    kind,
    cause,
    host_call,
    count(*) AS stretches,
    sum(duration_ns)::BIGINT AS total_ns
FROM ledger
GROUP BY ALL
