-- Did a communication call have to send its data again?
-- version: 2
-- grain: none
-- into: faults
SELECT
    d.capture_id,
    d.device_id,
    'retransmission' AS check_id,
    CASE WHEN c.op_uid IS NULL THEN d.needs_transfers END AS lacks,
    c.op_uid,
    c.transfer_ns AS cost_ns,
    0 AS min_ns
FROM checked_devices AS d
LEFT JOIN exposed_calls AS c
    ON
        d.capture_id = c.capture_id AND d.device_id = c.device_id
        AND (c.retry = 1 OR (c.rdma_ns > threshold('rdma_timeout_ns') AND c.duration_ns >= threshold('rdma_timeout_ns')))
