-- One row per communication call and transport that it used, over all its planes. Copies within the chip are left out.
-- version: 1
-- grain: op_uid, transport
WITH traffic AS (
    SELECT
        op_uid,
        transport,
        count(*) AS transfers,
        CAST(sum(known_count(size_bytes)) AS BIGINT) AS size_bytes,
        whole_ns(sum(duration)) AS duration_ns
    FROM comm_transfers
    WHERE transport <> 'LOCAL'
    GROUP BY op_uid, transport
    UNION ALL BY NAME
    SELECT * EXCLUDE (device_id) FROM rec_comm_reports
    ANTI JOIN comm_transfers USING (op_uid)
)

SELECT
    o.device_id,     -- NPU number on its host
    o.op_uid,        -- its row in comm_ops
    t.transport,     -- HCCS, PCIE, SIO or RDMA; SDMA for copies over any other link; else as recorded, such as UB
    t.transfers,     -- number of copies, or of RDMA bursts
    t.size_bytes,    -- bytes moved
    t.duration_ns,   -- summed over parallel planes, so size_bytes / duration_ns is the GB/s of one link
    o.is_warmup      -- the call started before collection began
FROM traffic AS t
INNER JOIN comm_runs AS o ON t.op_uid = o.op_uid
