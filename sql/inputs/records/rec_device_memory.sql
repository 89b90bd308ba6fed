-- One row per reading of the memory that all processes use on a device.
-- version: 1
-- grain: none
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS time_ns,
    NULL::BIGINT AS used_bytes
WHERE FALSE
