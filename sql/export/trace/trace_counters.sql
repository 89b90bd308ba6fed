-- One row per point of a counter of memory or of its bandwidth.
-- version: 2
-- grain: none
WITH points AS (
    SELECT
        device_id,
        time_ns,
        component,
        concat_ws(',', '"allocated_bytes":' || allocated_bytes, '"reserved_bytes":' || reserved_bytes) AS arguments
    FROM memory_samples
    -- Most of CANN's modules never hold anything.
    QUALIFY max(greatest(allocated_bytes, reserved_bytes)) OVER (PARTITION BY device_id, component) > 0
    UNION ALL
    SELECT
        device_id,
        time_ns,
        'Device' AS component,
        '"used_bytes":' || used_bytes AS arguments
    FROM device_memory
    WHERE used_bytes IS NOT NULL
    UNION ALL
    SELECT
        device_id,
        start_ns AS time_ns,
        'HBM' AS component,
        concat_ws(',', '"read_gbps":' || round(read_gbps, 3), '"write_gbps":' || round(write_gbps, 3)) AS arguments
    FROM hbm_bandwidth
)

SELECT
    track_of(p.device_id, 5, 0) AS track,
    p.time_ns,
    p.component,
    p.arguments
FROM points AS p
CROSS JOIN trace_window AS w
WHERE p.time_ns >= w.start_ns AND p.time_ns < w.end_ns
