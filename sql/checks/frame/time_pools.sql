-- One row per device and part of its E2E time. Findings take their costs out of these, which do not overlap.
-- version: 1
-- grain: device_id, pool
-- scope: private
SELECT
    device_id,
    unnest(['computing', 'moving']) AS pool,
    unnest([computing_ns, uncovered_ns]) AS size_ns,
    0 AS reserved_ns
FROM check_scope
UNION ALL
SELECT
    device_id,
    pool,
    sum(idle_ns)::BIGINT AS size_ns,
    0 AS reserved_ns
FROM idle_shares
GROUP BY device_id, pool
