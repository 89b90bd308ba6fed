-- One row per step, group, kind of call and link: what this device moved between two ranks of the group.
-- version: 1
-- grain: device_id, step_id, group_name, group_hash, kind, src_rank, dst_rank, transport
WITH called AS (
    SELECT DISTINCT
        device_id,
        group_hash,
        kind
    FROM comm_runs
),

-- The framework's matrix labels a kind by its beginning: reduceScatter as reduce, alltoallv as alltoall.
labels AS (
    SELECT
        m.device_id,
        m.group_hash,
        m.kind AS label,
        min(c.kind) AS kind
    FROM (SELECT DISTINCT device_id, group_hash, kind FROM rec_comm_matrix) AS m
    INNER JOIN called AS c
        ON m.device_id = c.device_id AND m.group_hash = c.group_hash AND starts_with(lower(c.kind), lower(m.kind))
    GROUP BY m.device_id, m.group_hash, m.kind
    HAVING count(*) = 1
),

links AS (
    SELECT
        o.device_id,
        s.step_id,
        o.group_name,
        o.group_hash,
        o.kind,
        t.src_rank,
        t.dst_rank,
        t.transport,
        known_count(t.size_bytes) AS size_bytes,
        t.duration
    FROM comm_transfers AS t
    INNER JOIN comm_runs AS o ON t.op_uid = o.op_uid
    LEFT JOIN work_launches AS s ON o.op_uid = s.op_uid
    WHERE t.src_rank IS NOT NULL AND NOT o.is_warmup
    UNION ALL
    SELECT
        m.device_id,
        m.step_id,
        m.group_name,
        m.group_hash,
        coalesce(l.kind, comm_kind(m.kind)) AS kind,
        m.src_rank,
        m.dst_rank,
        m.transport,
        m.size_bytes,
        m.duration_ns AS duration
    FROM rec_comm_matrix AS m
    LEFT JOIN labels AS l ON m.device_id = l.device_id AND m.group_hash = l.group_hash AND m.kind = l.label
    ANTI JOIN comm_transfers AS t ON m.device_id = t.device_id
)

SELECT
    device_id,                                       -- NPU number on its host
    step_id,                                         -- NULL between steps
    known_text(group_name) AS group_name,            -- the group's string where it is known, else its hash
    known_text(group_hash) AS group_hash,            -- the same on every rank of the group
    kind,                                            -- as in comm_ops
    src_rank,                                        -- rank within the group; group_members has the global one
    dst_rank,                                        -- the other end, within the group
    transport,                                       -- HCCS, PCIE, SIO, RDMA, SDMA, or LOCAL within the chip
    CAST(sum(size_bytes) AS BIGINT) AS size_bytes,   -- bytes moved
    whole_ns(sum(duration)) AS duration_ns           -- summed time of the transfers
FROM links
GROUP BY device_id, step_id, known_text(group_name), known_text(group_hash), kind, src_rank, dst_rank, transport
