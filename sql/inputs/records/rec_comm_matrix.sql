-- One row per step, group, kind of call and link in the framework's own matrix: its totals, not its examples.
-- version: 1
-- grain: device_id, step_id, group_hash, kind, src_rank, dst_rank, transport
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS step_id,
    NULL::VARCHAR AS group_name,
    NULL::VARCHAR AS group_hash,
    NULL::VARCHAR AS kind,
    NULL::BIGINT AS src_rank,      -- both ranks are local to the group
    NULL::BIGINT AS dst_rank,
    NULL::VARCHAR AS transport,    -- LOCAL, HCCS, PCIE, SIO or RDMA
    NULL::BIGINT AS size_bytes,
    NULL::BIGINT AS duration_ns
WHERE FALSE
