-- One row per component and instant at which its device memory was read. Of several readings, the highest is kept.
-- version: 1
-- grain: device_id, component, time_ns
WITH readings AS (
    SELECT
        *,
        time_ns AS start_ns
    FROM rec_memory_samples
)

SELECT
    m.device_id,                                             -- NPU number on its host
    m.component,                                             -- PTA (PyTorch's allocator), GE, PTA+GE, APP (the process), HCCL, ...
    m.time_ns,                                               -- ns since the epoch
    known_count(max(m.allocated_bytes)) AS allocated_bytes,  -- in use; NULL for a component that only tells what it reserves
    known_count(max(m.reserved_bytes)) AS reserved_bytes,    -- taken from the device, in use or cached
    known_count(max(m.active_bytes)) AS active_bytes,        -- allocated, or freed but still needed by a stream
    bool_or(m.is_warmup) AS is_warmup                        -- read before collection began
FROM with_warmup(readings) AS m
WHERE m.time_ns IS NOT NULL
GROUP BY m.device_id, m.component, m.time_ns
ORDER BY m.device_id, m.component, m.time_ns
