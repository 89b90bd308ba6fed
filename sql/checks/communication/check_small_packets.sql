-- Do many communication calls move too little to reach the bandwidth of their link?
-- version: 2
-- grain: none
-- into: faults
WITH sized AS (
    SELECT
        *,
        coalesce(rdma_bytes, 0) < threshold('small_rdma_bytes')
        AND moved_bytes - coalesce(rdma_bytes, 0) < threshold('small_copy_bytes') AS is_small
    FROM exposed_calls
    WHERE moved_bytes > 0
),

small_calls AS (
    SELECT * FROM sized
    QUALIFY is_small AND avg(is_small::INTEGER) OVER (PARTITION BY capture_id, device_id) > threshold('small_calls_share')
)

SELECT
    capture_id,
    device_id,
    'small_packets' AS check_id,
    d.needs_transfers AS lacks,
    c.op_uid,
    c.transfer_ns AS cost_ns,
    threshold('small_calls_run_share') * d.run_ns AS min_ns,
    TRUE AS is_general,
    json_object(
        'copy_mb', printf('%g', threshold('small_copy_bytes') / 1e6), 'rdma_mb', printf('%g', threshold('small_rdma_bytes') / 1e6)
    ) AS facts
FROM checked_devices AS d
LEFT JOIN small_calls AS c USING (capture_id, device_id)
