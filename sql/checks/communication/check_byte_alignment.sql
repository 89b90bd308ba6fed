-- Are copies whose size is not aligned slower than aligned ones of like size?
-- version: 2
-- grain: none
-- into: faults
SELECT
    capture_id,
    device_id,
    'byte_alignment' AS check_id,
    d.needs_comm_tasks AS lacks,
    op_uid,
    c.transfer_ns AS cost_ns,
    1 - least(u.lost_ns, c.transfer_ns) / nullif(c.transfer_ns, 0) AS scale,
    threshold('slow_transfer_run_share') * d.run_ns AS min_ns,
    json_object('alignment', threshold('alignment_bytes')::BIGINT) AS facts
FROM checked_devices AS d
LEFT JOIN unaligned_copies AS u USING (capture_id, device_id)
LEFT JOIN exposed_calls AS c USING (capture_id, device_id, op_uid)
