-- One row per reading of the whole device.
-- version: 1
-- grain: none
-- into: rec_device_memory
SELECT
    device_id,
    time_ns,
    used_bytes
FROM raw_used_memory
WHERE is_whole_device
