-- One row per communication call and transport in the framework's own report (communication.json, analysis.db).
-- It stands in for the call's tasks where the capture has none.
-- version: 1
-- grain: op_uid, transport
SELECT
    NULL::BIGINT AS op_uid,
    NULL::BIGINT AS device_id,
    NULL::VARCHAR AS transport,    -- RDMA, HCCS, PCIE, SIO, or SDMA for what went over none of those
    NULL::BIGINT AS transfers,
    NULL::BIGINT AS size_bytes,
    NULL::BIGINT AS duration_ns
WHERE FALSE
