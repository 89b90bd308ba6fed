-- One row per point of a memory counter.
-- version: 1
-- grain: none
SELECT
    track_of(m.device_id, 5, 0) AS track,
    m.time_ns,
    m.component,
    concat_ws(',', '"allocated_bytes":' || m.allocated_bytes, '"reserved_bytes":' || m.reserved_bytes) AS arguments
FROM memory_samples AS m
CROSS JOIN trace_window AS w
WHERE m.time_ns >= w.start_ns AND m.time_ns < w.end_ns
-- Most of CANN's modules never hold anything.
QUALIFY max(greatest(m.allocated_bytes, m.reserved_bytes)) OVER (PARTITION BY m.device_id, m.component) > 0
