-- One row per reading of the AI Core clock.
-- version: 1
-- grain: none
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS time_ns,
    NULL::DOUBLE AS mhz
WHERE FALSE
