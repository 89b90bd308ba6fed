-- Are transfers slower while kernels run than like transfers that overlap nothing?
-- version: 2
-- grain: none
-- into: faults
WITH transfers AS (
    SELECT
        *,
        1 - transfer_ns / transmit_ns AS covered_share,
        moved_bytes / link_ns AS speed
    FROM exposed_calls
    WHERE moved_bytes > 0 AND link_ns > 0 AND transmit_ns > 0
),

compared AS (
    SELECT
        *,
        speed / median(CASE WHEN covered_share <= threshold('lone_transfer_share') THEN speed END) OVER (
            PARTITION BY capture_id, device_id, group_name, kind, rdma_bytes IS NULL, round(log2(moved_bytes))
        ) AS speed_share
    FROM transfers
)

SELECT
    d.capture_id,
    d.device_id,
    'contention' AS check_id,
    d.needs_transfers AS lacks,
    c.op_uid,
    c.transfer_ns AS cost_ns,
    1 - least(c.transmit_ns * (1 - c.speed_share), c.transfer_ns) / nullif(c.transfer_ns, 0) AS scale,
    threshold('slow_transfer_run_share') * d.run_ns AS min_ns
FROM checked_devices AS d
LEFT JOIN compared AS c
    ON
        d.capture_id = c.capture_id AND d.device_id = c.device_id
        AND c.covered_share >= threshold('covered_transfer_share') AND c.speed_share < threshold('slow_transfer_share')
