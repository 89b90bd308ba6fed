-- One row per count of something that the input stages dropped, repaired or missed, and per kind of data that the
-- capture or a device lacks altogether.
-- version: 2
-- grain: none
-- scope: private
WITH holdings AS (
    SELECT
        d.device_id,
        d.chip_id,
        d.device_id IN (SELECT DISTINCT t.device_id FROM rec_tasks AS t) AS has_tasks,
        d.device_id IN (SELECT DISTINCT k.device_id FROM rec_kernels AS k WHERE k.name IS NOT NULL) AS has_operators
    FROM rec_devices AS d
),

gaps AS (
    SELECT
        device_id,
        'no_device_tasks' AS code,
        'The capture holds no task of this device: the job ran none, or the files that record them are missing.'
            AS message
    FROM holdings
    WHERE NOT has_tasks
    UNION ALL
    SELECT
        device_id,
        'no_operator_info' AS code,
        'The capture holds no operator records (ge_info.db), so tasks have no names, types or shapes.' AS message
    FROM holdings
    WHERE has_tasks AND NOT has_operators
    UNION ALL
    SELECT
        device_id,
        'unknown_chip' AS code,
        'The chip (platform_version ' || chip_id || ') is unfamiliar; its tables were read like any other.' AS message
    FROM holdings
    WHERE chip_id NOT IN (0, 1, 2, 3, 4, 5, 7, 8, 9, 11, 15, 16)
    UNION ALL
    SELECT
        NULL AS device_id,
        'no_devices' AS code,
        'The capture holds no device.' AS message
    WHERE NOT EXISTS (SELECT 1 FROM rec_devices)
    UNION ALL
    SELECT
        NULL AS device_id,
        'no_host_calls' AS code,
        'The capture holds no host calls, so launches and the causes of idle time are unknown.' AS message
    WHERE NOT EXISTS (SELECT 1 FROM stored_calls)
)

SELECT * FROM rec_quality
UNION ALL BY NAME
SELECT *, 'warning' AS severity, 1 AS count FROM gaps
UNION ALL BY NAME
SELECT DISTINCT
    'no_end_info' AS code,
    'info' AS severity,
    1 AS count,
    'The capture has no end_info: the run was interrupted, and its last tasks may be missing.' AS message
FROM src_capture
WHERE input_kind IN ('sqlite', 'raw') AND end_ns IS NULL
