-- One row per step that the framework marked.
-- version: 1
-- grain: device_id, step_id
SELECT
    NULL::BIGINT AS device_id,      -- NULL for a host range, which holds for every device
    NULL::BIGINT AS step_id,
    NULL::BIGINT AS start_ns,
    NULL::BIGINT AS end_ns,
    NULL::BOOLEAN AS is_host_range
WHERE FALSE
