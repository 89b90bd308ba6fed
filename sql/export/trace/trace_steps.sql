-- One row per device and step: the time that a trace of that step shows.
-- version: 1
-- grain: capture_id, device_id, step_id
-- The device may still be working on a step long after the host has left it, so a step reaches to the end of its work.
WITH work AS (
    SELECT capture_id, device_id, step_id, start_ns, end_ns FROM steps
    UNION ALL
    SELECT capture_id, device_id, step_id, start_ns, end_ns FROM kernels
    UNION ALL
    SELECT capture_id, device_id, step_id, start_ns, end_ns FROM comm_ops
)

SELECT
    capture_id,
    device_id,
    step_id,
    min(start_ns) AS start_ns,
    max(end_ns) AS end_ns
FROM work
WHERE step_id IS NOT NULL
GROUP BY ALL
