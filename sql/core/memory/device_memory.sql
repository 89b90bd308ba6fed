-- One row per reading of a whole device's memory. It is above APP in memory_samples by what the driver and others hold.
-- version: 1
-- grain: device_id, time_ns
SELECT
    m.device_id,                                               -- NPU number on its host
    m.time_ns,                                                 -- ns since the epoch
    known_count(max(m.used_bytes)) AS used_bytes,              -- HBM and DDR in use, by all processes and the driver
    coalesce(m.time_ns < min(d.begin_ns), FALSE) AS is_warmup  -- read before collection began
FROM rec_device_memory AS m
LEFT JOIN rec_devices AS d USING (device_id)
WHERE m.time_ns IS NOT NULL
GROUP BY m.device_id, m.time_ns
ORDER BY m.device_id, m.time_ns
