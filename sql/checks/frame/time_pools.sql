-- One row per device and part of its E2E time. Findings take their costs out of these, which do not overlap.
-- version: 1
-- grain: device_id, pool
-- scope: private
SELECT
    device_id,
    unnest(['computing', 'moving', 'host']) AS pool,
    unnest([computing_ns, uncovered_ns, free_ns]) AS size_ns,
    0 AS reserved_ns
FROM check_scope
