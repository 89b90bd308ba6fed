-- One row per execution of a collective or point-to-point call, or of a kernel that only exchanges data.
-- version: 2
-- grain: op_uid
WITH pieces AS (
    SELECT
        *,
        op_uid AS owner
    FROM comm_planes
    WHERE op_uid IS NOT NULL
),

-- At level 0 tasks have no names, so a wait cannot be told from a transfer.
measured AS (
    SELECT * FROM main_plane_times(pieces)
    WHERE is_described
),

links AS (
    SELECT
        op_uid,
        sum(duration_ns) AS transfer_ns
    FROM comm_traffic
    GROUP BY op_uid
),

sections AS (
    SELECT DISTINCT
        device_id,
        group_name,
        is_aicpu,
        base_tid
    FROM comm_sections
)

SELECT
    o.device_id,                                      -- NPU number on its host
    o.op_uid,                                         -- unique in the capture; rises with device and start, first for calls and then for kernels
    o.name,                                           -- the vendor's, with group, number and replay: hcom_allReduce__271_0_1
    known_text(o.op_type) AS op_type,                 -- such as hcom_allReduce_; NULL at level 0
    o.kind,                                           -- allReduce, allGather, reduceScatter, send, ..., from the name; dispatch or combine for a kernel
    o.kind IN ('send', 'receive', 'batchSendRecv') AS is_p2p,  -- it is between two ranks, not the whole group
    known_text(o.group_name) AS group_name,           -- the group's string where it is known, else its hash
    known_text(o.group_hash) AS group_hash,           -- the same on every rank of the group
    nullif(known_id(o.rank_size), 0) AS rank_size,    -- number of ranks in the group
    o.is_aicpu,                                       -- part of an operator that also computes (MC2), driven by the AI CPU
    known_text(o.data_type) AS data_type,             -- type of its elements
    known_count(o.element_count) AS element_count,    -- number of elements, as the call gave it
    try(known_count(o.element_count) * element_bytes(o.data_type)) AS size_bytes,  -- element_count times an element's size
    known_text(o.alg_type) AS alg_type,               -- the algorithm, such as MESH-RING
    known_id(o.relay) AS relay,                       -- 1 if its traffic was relayed over another link
    known_id(o.retry) AS retry,                       -- 1 if it had to be sent again
    s.step_id,                                        -- the step it belongs to; NULL between steps
    o.start_ns,                                       -- start of its first task on the main stream, ns since the epoch
    o.duration_ns,                                    -- until the last one there ends
    o.end_ns,                                         -- start_ns + duration_ns
    coalesce(whole_ns(m.elapse), r.elapse_ns) AS elapse_ns,     -- the vendor's Elapse Time: the span of the main plane; this and the next five need level 1
    coalesce(whole_ns(m.transit), r.transit_ns) AS transit_ns,  -- the vendor's Transit Time: transfers on the main plane only
    coalesce(whole_ns(m.wait), r.wait_ns) AS wait_ns,           -- the vendor's Wait Time: on the main plane only, so it can miss a late peer; see comm_waits
    coalesce(whole_ns(m.synchronization), r.synchronization_ns) AS synchronization_ns,  -- the vendor's Synchronization Time: that wait before the first transfer
    greatest(whole_ns(m.longest_wait), r.wait_ns) AS peer_wait_ns,  -- the vendor's Wait Time of the plane that waits most; see comm_waits
    CAST(CASE
        WHEN o.task_uid IS NOT NULL THEN o.excess_ns
        WHEN coalesce(greatest(m.longest_wait, m.longest_transit, r.wait_ns, r.transit_ns, k.transfer_ns), 0) <= 0 THEN NULL
        -- A late peer shows on any one plane, but the planes also wait while the busiest of them transfers.
        WHEN m.owner IS NOT NULL
            THEN greatest(0, least(greatest(m.longest_wait, r.wait_ns), o.duration_ns - m.longest_transit))
        -- The framework's report has the waits of the main plane only, so what no transfer explains is waiting too.
        ELSE least(o.duration_ns, greatest(0, r.wait_ns, o.duration_ns - greatest(r.transit_ns, k.transfer_ns)))
    END AS BIGINT) AS own_wait_ns,                    -- its wait for other ranks by its own records; comm_waits uses it where no peer is loaded
    l.base_tid AS tid,                                -- its row in comm_lanes
    o.connection_id,                                  -- shared with the CANN call that launched it
    o.model_id,                                       -- the graph it belongs to; NULL when launched op by op
    o.is_warmup,                                      -- it started before collection began
    o.task_uid                                        -- its row in kernels, if it is a kernel
FROM comm_runs AS o
LEFT JOIN work_launches AS s ON o.op_uid = s.op_uid
LEFT JOIN measured AS m ON o.op_uid = m.owner
LEFT JOIN rec_comm_times AS r ON o.op_uid = r.op_uid
LEFT JOIN links AS k ON o.op_uid = k.op_uid
LEFT JOIN sections AS l
    ON o.device_id = l.device_id AND coalesce(o.group_name, 'N/A') = l.group_name AND o.is_aicpu = l.is_aicpu
ORDER BY o.op_uid
