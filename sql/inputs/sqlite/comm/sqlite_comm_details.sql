-- One row per record of a call's details, stored or derived. `launch` is that of its tasks.
-- version: 1
-- grain: none
WITH rank_sizes AS (
    SELECT
        r.op_row_id,
        arg_max(t.rank_size, r.position) AS rank_size
    FROM sqlite_hccl_runs AS r
    INNER JOIN src_hccl_task AS t ON r.task_row_id = t.row_id
    GROUP BY r.op_row_id
)

SELECT
    device_id,
    TRUE AS is_host,
    row_id AS position,
    timestamp AS launch,
    connection_id,
    NULL::VARCHAR AS op_type,
    relay,
    retry,
    data_type,
    alg_type,
    count,
    rank_size
FROM src_comm_op
UNION ALL
SELECT
    o.device_id,
    TRUE AS is_host,
    o.begin_tick AS position,
    o.begin_tick AS launch,
    o.connection_id,
    o.op_type,
    o.relay,
    o.retry,
    o.data_type,
    o.alg_type,
    o.count,
    s.rank_size
FROM src_hccl_op AS o
INNER JOIN rank_sizes AS s ON o.row_id = s.op_row_id
UNION ALL
SELECT
    device_id,
    FALSE AS is_host,
    row_id AS position,
    timestamp AS launch,
    connection_id,
    op_type,
    relay,
    retry,
    data_type,
    alg_type,
    count,
    rank_size
FROM src_kfc_op
UNION ALL
SELECT
    device_id,
    FALSE AS is_host,
    task_uid AS position,
    start_ns AS launch,
    connection_id,
    op_type,
    relay,
    retry,
    data_type,
    alg_type,
    count,
    rank_size
FROM sqlite_kfc_calls
