-- One row per row that HCCLTask would have: one for each context of a task inside a communication call, or one for the task.
-- version: 1
-- grain: row_id
-- into: src_hccl_task
WITH tasks AS (
    SELECT
        t.*,
        coalesce(c.context_id, no_id()) AS context_id
    FROM raw_launches AS t
    LEFT JOIN (SELECT * FROM raw_launch_contexts WHERE is_comm) AS c ON t.row_id = c.row_id
    WHERE t.comm_id IS NOT NULL
),

-- In a call without a range of contexts, the last record describes the task, whatever context it names.
descriptions AS (
    SELECT
        r.comm_id,
        if(r.comm_id IN (SELECT g.comm_id FROM raw_comm_records AS g WHERE g.is_range), r.context_id, no_id())
            AS context_id,
        max(r.row_id) AS transfer_row
    FROM raw_comm_records AS r
    WHERE NOT r.is_range
    GROUP BY ALL
),

masters AS (
    SELECT row_id AS comm_id
    FROM src_raw_api
    WHERE level = 'communication' AND type_name = 'master'
)

SELECT
    65536 * t.row_id + t.context_id % 65536 AS row_id,
    t.device_id,
    t.request_id AS index_id,
    coalesce(i.plane_id, -1) AS plane_id,
    t.tick AS timestamp,
    t.stream_id,
    t.task_id,
    t.context_id,
    t.batch_id,
    if(m.comm_id IS NULL, 0, 1) AS is_master,
    coalesce(i.local_rank, no_id()) AS local_rank,
    coalesce(i.remote_rank, no_id()) AS remote_rank,
    coalesce(i.size, -1) AS size,
    t.thread_id,
    coalesce(i.rank_size, no_id()) AS rank_size,
    coalesce(i.duration, -1) AS duration,
    coalesce(i.name, 'N/A') AS name,
    coalesce(i.group_name, 'N/A') AS group_name,
    coalesce(i.transport_type, 'N/A') AS transport_type,
    coalesce(i.data_type, 'N/A') AS data_type,
    coalesce(i.link_type, 'N/A') AS link_type,
    coalesce(i.notify_id, 'N/A') AS notify_id,
    coalesce(i.rdma_type, 'N/A') AS rdma_type
FROM tasks AS t
LEFT JOIN descriptions AS d ON t.comm_id = d.comm_id AND t.context_id = d.context_id
LEFT JOIN src_raw_transfers AS i ON d.transfer_row = i.row_id
LEFT JOIN masters AS m ON t.comm_id = m.comm_id
