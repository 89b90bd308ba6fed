-- One row per execution of a task of a communication call.
-- version: 1
-- grain: device_id, position
-- into: rec_comm_tasks
WITH calls AS (
    SELECT
        op_id,
        min(op_uid) AS op_uid,
        min(start_ns) AS start_ns,
        bool_or(is_aicpu) AS is_aicpu
    FROM unified_comm_calls
    GROUP BY op_id
),

-- A replayed graph has one record per task and replay. A record applies from the start of its call; the first one
-- also applies to anything earlier.
records AS (
    SELECT
        i.*,
        o.op_uid,
        o.is_aicpu,
        CASE
            WHEN row_number() OVER (PARTITION BY i.global_task_id ORDER BY o.start_ns, i.row_id) = 1 THEN -1
            ELSE o.start_ns
        END AS valid_from_ns
    FROM src_db_comm_tasks AS i
    LEFT JOIN calls AS o USING (op_id)
),

runs AS (
    SELECT
        *,
        coalesce(start_ns + greatest(CAST(duration AS BIGINT) - 1, 0), 0) AS last_ns
    FROM unified_executions
    SEMI JOIN src_db_comm_tasks USING (global_task_id)
)

SELECT
    t.device_id,
    t.task_uid AS position,
    i.op_uid,
    n.value AS name,
    g.value AS group_name,
    coalesce(known_id(i.plane_id), -1) AS plane_id,
    i.is_master = 1 AS is_master,
    coalesce(i.is_aicpu, FALSE) AS is_aicpu,
    t.stream_id,
    t.task_id,
    t.context_id,
    t.model_id,
    t.start_ns,
    0 AS start_frac,
    t.duration,
    i.src_rank,
    i.dst_rank,
    transports.name AS transport,
    links.name AS link_type,
    rdma.name AS rdma_type,
    elements.name AS data_type,
    -- SQLite's greatest integer stands for the unsigned one that means "none".
    replace(CAST(i.notify_id AS VARCHAR), '9223372036854775807', '18446744073709551615') AS notify_id,
    i.size_bytes,
    CASE WHEN t.duration > 0 AND i.size_bytes >= 0 THEN i.size_bytes / t.duration ELSE 0 END AS bandwidth
FROM runs AS t
ASOF INNER JOIN records AS i ON t.global_task_id = i.global_task_id AND t.last_ns >= i.valid_from_ns
LEFT JOIN src_db_strings AS n ON i.task_type = n.id
LEFT JOIN src_db_strings AS g ON i.group_name = g.id
LEFT JOIN src_db_transports AS transports ON i.transport_type = transports.id
LEFT JOIN src_db_link_types AS links ON i.link_type = links.id
LEFT JOIN src_db_rdma_types AS rdma ON i.rdma_type = rdma.id
LEFT JOIN src_db_data_types AS elements ON i.data_type = elements.id
