-- One row per device and component that held memory, at the first instant at which it held most.
-- version: 1
-- grain: device_id, component
WITH peaks AS (
    SELECT
        device_id,
        component,
        arg_max(time_ns, (coalesce(allocated_bytes, -1), if(allocated_bytes IS NULL, reserved_bytes, 0), -time_ns))
            FILTER (coalesce(allocated_bytes, reserved_bytes) IS NOT NULL) AS time_ns,
        max(allocated_bytes) AS allocated_bytes,
        max(reserved_bytes) AS reserved_bytes
    FROM memory_samples
    WHERE NOT is_warmup
    GROUP BY device_id, component
)

SELECT
    p.device_id,         -- NPU number on its host
    p.component,         -- as in memory_samples
    p.time_ns,           -- when allocated_bytes peaked, or reserved_bytes if the component tells only that
    if(p.time_ns <= s.end_ns, s.step_id, NULL) AS step_id,  -- the step under way then
    p.allocated_bytes,   -- the most that was ever in use
    p.reserved_bytes     -- the most that was ever reserved
FROM peaks AS p
ASOF LEFT JOIN steps AS s ON p.device_id = s.device_id AND p.time_ns >= s.start_ns
WHERE greatest(p.allocated_bytes, p.reserved_bytes) > 0
ORDER BY p.device_id ASC, p.allocated_bytes DESC, p.reserved_bytes DESC, p.component ASC
