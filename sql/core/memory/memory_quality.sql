-- One row per device and reason for which a reading of memory has no row of its own.
-- version: 1
-- grain: device_id, code
-- into: quality_notes
WITH reading_counts AS (
    SELECT
        device_id,
        count(*) AS readings,
        count(time_ns) AS timed
    FROM rec_memory_samples
    GROUP BY device_id
),

kept AS (
    SELECT
        device_id,
        count(*) AS samples
    FROM memory_samples
    GROUP BY device_id
)

SELECT
    c.device_id,
    unnest(['untimed_memory_samples', 'merged_memory_samples']) AS code,
    unnest(['warning', 'info']) AS severity,
    unnest([c.readings - c.timed, c.timed - coalesce(k.samples, 0)]) AS count,
    unnest([
        'Readings of memory have no time and are left out.',
        'Readings of memory share their component and instant with another; the highest is kept.'
    ]) AS message
FROM reading_counts AS c
LEFT JOIN kept AS k ON c.device_id IS NOT DISTINCT FROM k.device_id
