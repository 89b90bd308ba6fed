-- One row per execution of a call, with its details.
-- version: 1
-- grain: op_uid
-- into: rec_comm_ops
WITH launch_details AS (
    SELECT *
    FROM sqlite_comm_details
    QUALIFY row_number() OVER (PARTITION BY device_id, is_host, connection_id, launch ORDER BY position DESC) = 1
),

timeline_details AS (
    SELECT
        device_id,
        is_host,
        connection_id,
        arg_max(data_type, position) AS data_type,
        arg_max(alg_type, position) AS alg_type,
        arg_max(count, position) AS count
    FROM sqlite_comm_details
    GROUP BY device_id, is_host, connection_id
),

calls AS (
    SELECT
        *,
        origin = 'host' AS is_host
    FROM sqlite_comm_calls
    WHERE origin <> 'expanded'
)

SELECT
    c.op_uid,
    device_id,
    c.op_name AS name,
    coalesce(c.op_type, o.op_type) AS op_type,
    coalesce(g.name, c.group_hash) AS group_name,
    c.group_hash,
    NOT is_host AS is_aicpu,
    connection_id,
    c.model_id,
    c.start_ns,
    c.start_frac,
    c.duration,
    o.data_type,
    o.alg_type,
    o.count AS element_count,
    o.relay,
    o.retry,
    o.rank_size,
    c.index_id,
    c.task_type,
    c.own_start_ns,
    c.own_end_ns,
    s.data_type AS shown_data_type,
    s.alg_type AS shown_alg_type,
    s.count AS shown_count
FROM calls AS c
LEFT JOIN launch_details AS o USING (device_id, is_host, connection_id, launch)
LEFT JOIN timeline_details AS s USING (device_id, is_host, connection_id)
LEFT JOIN rec_hashed_names AS g ON c.group_hash = g.hash
