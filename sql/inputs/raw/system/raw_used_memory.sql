-- One row per reading of the memory that the process, or the whole device, uses.
-- version: 1
-- grain: device_id, row_id
SELECT
    m.row_id,
    device_id,
    m.event = 1 AS is_whole_device,
    sampled_instant(m.sampled_us, d.anchor_ns) AS time_ns,
    try_cast(m.hbm + m.ddr AS BIGINT) AS used_bytes
FROM src_raw_used_memory AS m
INNER JOIN src_devices AS d USING (device_id)
WHERE m.event IN (0, 1)
