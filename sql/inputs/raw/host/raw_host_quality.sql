-- One row per kind of host record that association could not place.
-- version: 1
-- grain: device_id, code
-- into: rec_quality
WITH strays AS (
    SELECT records FROM raw_node_records
    WHERE node_id IS NULL
    UNION ALL
    SELECT 1 AS records FROM raw_comm_records
    WHERE comm_id IS NULL
),

unpaired AS (
    SELECT count(*) % 2 AS events
    FROM src_raw_api
    WHERE end_tick = -1
    GROUP BY level, type_name, thread_id, request_id, item_number
)

SELECT
    NULL::BIGINT AS device_id,
    'descriptions_without_call' AS code,
    'warning' AS severity,
    sum(records) AS count,
    'Records that describe an operator or a transfer, but lie in no call of their thread; they were left out.' AS message
FROM strays
GROUP BY ALL
UNION ALL
SELECT
    NULL AS device_id,
    'events_unpaired' AS code,
    'info' AS severity,
    sum(events) AS count,
    'Events that begin or end a CANN call, and lack their other half; they were left out.' AS message
FROM unpaired
GROUP BY ALL
UNION ALL
SELECT
    t.device_id,
    'kernels_undescribed' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Launches of a kernel that no record describes, so that its name, type and shapes are unknown.' AS message
FROM raw_launches AS t
WHERE starts_with(t.task_type, 'KERNEL') AND t.row_id NOT IN (SELECT i.row_id // 65536 FROM raw_task_info AS i)
GROUP BY t.device_id
