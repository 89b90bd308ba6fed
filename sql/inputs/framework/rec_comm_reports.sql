-- One row per communication call and transport in the framework's own report (communication.json, analysis.db).
-- It stands in for the call's tasks where the capture has none.
-- version: 1
-- grain: op_uid, transport
WITH report_rows AS (
    SELECT
        step,
        hccl_op_name,
        group_name,
        transport_type,
        max(transit_size) AS transit_size,
        max(transit_time) AS transit_time,
        sum(count) AS transfers
    FROM src_report_bandwidths
    GROUP BY step, hccl_op_name, group_name, transport_type
),

amounts AS (
    SELECT
        m.op_uid,
        m.device_id,
        s.transport_type AS transport,
        try_cast(nullif(s.transfers, 0) AS BIGINT) AS transfers,
        millionths(s.transit_size) AS size_bytes,
        millionths(s.transit_time) AS duration_ns
    FROM report_rows AS s
    INNER JOIN rec_comm_times AS m
        ON s.hccl_op_name = m.name AND s.group_name = m.group_hash AND s.step IS NOT DISTINCT FROM m.step
),

-- The report's SDMA row includes its HCCS, PCIE and SIO rows, so those are subtracted.
link_sums AS (
    SELECT
        op_uid,
        'SDMA' AS transport,
        try_cast(sum(size_bytes) AS BIGINT) AS size_bytes,
        try_cast(sum(duration_ns) AS BIGINT) AS duration_ns
    FROM amounts AS a
    WHERE a.transport IN ('HCCS', 'PCIE', 'SIO')
    GROUP BY op_uid
)

SELECT
    a.op_uid,
    a.device_id,
    a.transport,  -- RDMA, HCCS, PCIE, SIO, or SDMA for what went over none of those
    a.transfers,
    a.size_bytes - coalesce(r.size_bytes, 0) AS size_bytes,
    a.duration_ns - coalesce(r.duration_ns, 0) AS duration_ns
FROM amounts AS a
LEFT JOIN link_sums AS r USING (op_uid, transport)
WHERE a.size_bytes > coalesce(r.size_bytes, 0)
