-- One row per device and part of its E2E time. Findings take their costs out of these, which do not overlap.
-- `reserved_ns` is kept for the finding that takes the rest of the pool.
-- version: 1
-- grain: device_id, pool
-- scope: private
-- inline: true
SELECT
    device_id,
    'computing' AS pool,
    computing_ns AS size_ns,
    0 AS reserved_ns
FROM check_scope
UNION ALL
SELECT
    device_id,
    pool,
    size_ns,
    reserved_ns
FROM uncovered_shares
UNION ALL
SELECT
    device_id,
    pool,
    sum(idle_ns)::BIGINT AS size_ns,
    0 AS reserved_ns
FROM idle_shares
GROUP BY device_id, pool
