-- One row per timed communication task, with the fields of its call. This query gives the rows of HCCLTaskSingleDevice
-- and KfcTask; where a device has no such table, the stages sqlite_derived_*_rows add them.
-- version: 1
-- grain: device_id, position
-- inline: true
WITH stored_rows AS (
    SELECT
        *,
        row_id AS position,
        'host' AS origin
    FROM src_comm_task
    UNION ALL BY NAME
    SELECT
        *,
        after_host_tasks(row_id) AS position,
        kfc_origin(source) AS origin
    FROM src_kfc_task
)

SELECT
    t.device_id,
    t.position,
    -- host; or, for a task that the AI CPU issued, expanded (of an ordinary call) or fused (of an operator that also computes)
    t.origin,
    t.op_name,                    -- with its suffix; NULL if no call takes the task
    t.first_timestamp AS launch,  -- tells calls of one name apart
    t.op_type,
    t.task_type,
    t.connection_id,
    t.model_id,
    t.index_id,
    t.group_name AS group_hash,
    t.hccl_name AS name,
    t.plane_id,
    t.is_master <> 0 AS is_master,
    NULL::BOOLEAN AS is_stray,
    t.stream_id,
    t.task_id,
    t.context_id,
    start_within(instant(t.timestamp, c.wall_offset_ns), t.duration, rec_window) AS start_ns,
    t.timestamp_frac AS start_frac,
    t.duration,
    t.duration_estimated AS estimated_us,
    t.local_rank AS src_rank,
    t.remote_rank AS dst_rank,
    t.transport_type AS transport,
    t.link_type,
    t.rdma_type,
    t.data_type,
    t.notify_id,
    t.size AS size_bytes,
    t.bandwidth
FROM stored_rows AS t
CROSS JOIN src_capture AS c
CROSS JOIN rec_window
