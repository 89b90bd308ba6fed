-- One row per device and kind of device record that found no partner.
-- version: 1
-- grain: device_id, code
-- into: rec_quality
WITH edges AS (
    SELECT device_id, 1 AS unpaired FROM src_raw_log
    UNION ALL
    SELECT device_id, -2 AS unpaired FROM raw_executions
)

SELECT
    device_id,
    'log_records_unpaired' AS code,
    'warning' AS severity,
    sum(unpaired) AS count,
    'Begins and ends in the device log that lack their other half; those tasks were left out.' AS message
FROM edges
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'counters_overflowed' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Records of hardware counters that overflowed; they were left out.' AS message
FROM src_raw_counters
WHERE has_overflowed = 1
GROUP BY device_id
UNION ALL
SELECT
    device_id,
    'counters_without_kernel' AS code,
    'info' AS severity,
    count(*) AS count,
    'Rows of hardware counters that match no kernel.' AS message
FROM raw_counter_records
WHERE task_uid IS NULL AND is_main
GROUP BY device_id
