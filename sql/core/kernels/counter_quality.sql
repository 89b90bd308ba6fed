-- One row per device with counters that cannot be true.
-- version: 1
-- grain: device_id
-- into: quality_notes
SELECT
    device_id,
    'impossible_counters' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Kernels have impossible hardware counters, such as a core that ran far longer than its kernel, '
    || 'and are given no limiting pipe.' AS message
FROM kernel_pipes
WHERE NOT is_possible
GROUP BY device_id
