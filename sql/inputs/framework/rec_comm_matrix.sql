-- One row per step, group, kind of call and link in the framework's own matrix. Only its -total rows are used: -top1 and the like repeat them.
-- version: 1
-- grain: device_id, step_id, group_hash, kind, src_rank, dst_rank, transport
SELECT
    d.device_id,
    coalesce(step_number(l.step), 1) AS step_id,
    coalesce(g.group_name, l.group_name) AS group_name,
    l.group_name AS group_hash,
    if(contains(l.hccl_op_name, '-'), left(l.hccl_op_name, -length('-total')), lower(comm_kind(l.hccl_op_name))) AS kind,
    try_cast(l.src_rank AS BIGINT) AS src_rank,  -- both ranks are local to the group
    try_cast(l.dst_rank AS BIGINT) AS dst_rank,
    l.transport_type AS transport,  -- LOCAL, HCCS, PCIE, SIO or RDMA
    millionths(sum(l.transit_size)) AS size_bytes,
    millionths(sum(l.transit_time)) AS duration_ns
FROM src_report_matrix AS l
LEFT JOIN hashed_groups AS g ON l.group_name = g.group_hash
CROSS JOIN default_device AS d
-- communication_analyzer.db has a row per call in the place of totals by kind.
WHERE ends_with(l.hccl_op_name, '-total') OR NOT regexp_matches(l.hccl_op_name, '-|^Total')
GROUP BY ALL
