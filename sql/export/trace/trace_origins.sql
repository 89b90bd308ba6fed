-- One row per capture: the first instant of its trace, from which the trace counts time.
-- version: 1
-- grain: capture_id
WITH starts AS (
    SELECT capture_id, start_ns FROM api_calls
    UNION ALL
    SELECT capture_id, start_ns FROM tasks
    UNION ALL
    SELECT capture_id, start_ns FROM comm_ops
    UNION ALL
    SELECT capture_id, start_ns FROM comm_tasks
    UNION ALL
    SELECT capture_id, start_ns FROM steps
    UNION ALL
    SELECT capture_id, start_ns FROM iterations
    UNION ALL
    SELECT capture_id, start_ns FROM overlap
    UNION ALL
    SELECT capture_id, time_ns AS start_ns FROM memory_samples
    UNION ALL
    SELECT capture_id, time_ns AS start_ns FROM device_memory
    UNION ALL
    SELECT capture_id, start_ns FROM hbm_bandwidth
)

SELECT
    capture_id,
    min(start_ns) AS origin_ns
FROM starts
GROUP BY capture_id
