-- One row per execution of a task of a communication call.
-- version: 1
-- grain: none
-- inline: true
SELECT
    t.device_id,                                          -- NPU number on its host
    t.op_uid,                                             -- its row in comm_ops; NULL if it was issued outside every call
    known_text(t.name) AS name,                           -- Memcpy, Reduce_Inline, Notify_Wait, ...; NULL at level 0
    known_text(t.group_name) AS group_name,               -- the group's string where it is known, else its hash
    known_id(t.plane_id) AS plane_id,                     -- one of the parallel lanes on which the call's tasks run; NULL at level 0
    s.tid,                                                -- its row in comm_lanes; plane 0 stands in for an unknown one
    t.is_master,                                          -- it is on the call's main stream
    t.stream_id,                                          -- the queue it ran on
    t.task_id,                                            -- number on its stream
    known_id(t.context_id) AS context_id,                 -- number of a sub-task within its task
    known_id(t.src_rank) AS src_rank,                     -- rank within the group
    known_id(t.dst_rank) AS dst_rank,                     -- the other end, within the group
    known_text(t.transport) AS transport,                 -- SDMA, RDMA or LOCAL
    known_text(t.link_type) AS link_type,                 -- ON_CHIP, HCCS, PCIE, ROCE, ...
    known_text(t.rdma_type) AS rdma_type,                 -- RDMA_SEND_PAYLOAD or RDMA_SEND_NOTIFY
    known_count(t.size_bytes) AS size_bytes,              -- bytes moved
    CASE WHEN t.size_bytes >= 0 THEN known_count(t.bandwidth) END AS bandwidth_gbps,  -- GB/s; of its burst for an RDMA payload
    t.start_ns,                                           -- ns since the epoch
    t.duration_ns,                                        -- time on the device
    t.end_ns,                                             -- start_ns + duration_ns
    t.is_warmup                                           -- it started before collection began
FROM comm_task_runs AS t
LEFT JOIN comm_sections AS s
    ON
        t.device_id = s.device_id AND t.group_name = s.group_name AND t.is_aicpu = s.is_aicpu
        AND greatest(t.plane_id, 0) = s.plane_id
