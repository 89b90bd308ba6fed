-- One row per row of COMMUNICATION_OP, with its device and its place in the capture.
-- version: 1
-- grain: op_uid
WITH task_devices AS (
    SELECT
        connection_id,
        min(device_id) AS device_id
    FROM src_db_tasks
    WHERE connection_id IN (SELECT o.connection_id FROM src_db_comm_ops AS o WHERE o.device_id IS NULL)
    GROUP BY connection_id
),

calls_with_device AS (
    -- Before schema 1.1 a call does not name its device.
    SELECT o.* REPLACE (coalesce(o.device_id, t.device_id, d.device_id) AS device_id)
    FROM src_db_comm_ops AS o
    LEFT JOIN task_devices AS t USING (connection_id)
    CROSS JOIN default_device AS d
),

group_names AS (
    SELECT
        id,
        value AS group_name,
        stated_group_hash(value) AS group_hash
    FROM src_db_strings
    WHERE id IN (SELECT DISTINCT o.group_name FROM src_db_comm_ops AS o)
)

SELECT
    row_number() OVER (ORDER BY o.device_id, o.start_ns, o.row_id) AS op_uid,
    o.op_id,
    o.device_id,
    n.value AS name,
    y.value AS op_type,
    g.group_name,
    g.group_hash,
    coalesce(contains(n.value, 'AicpuKernel'), FALSE) AS is_aicpu,
    o.connection_id,
    start_within(instant(o.start_ns, 0), elapsed(o.start_ns, o.end_ns), rec_window) AS start_ns,
    0 AS start_frac,
    elapsed(o.start_ns, o.end_ns) AS duration,
    e.name AS data_type,
    a.value AS alg_type,
    o.element_count,
    o.relay,
    o.retry,
    o.rank_size
FROM calls_with_device AS o
LEFT JOIN src_db_strings AS n ON o.op_name = n.id
LEFT JOIN src_db_strings AS y ON o.op_type = y.id
LEFT JOIN src_db_strings AS a ON o.alg_type = a.id
LEFT JOIN group_names AS g ON o.group_name = g.id
LEFT JOIN src_db_data_types AS e ON o.data_type = e.id
CROSS JOIN rec_window
