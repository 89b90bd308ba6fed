-- One row per HBM unit, direction and sample. It tells of the time since that unit's sample before.
-- version: 1
-- grain: none
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS unit,
    NULL::BOOLEAN AS is_write,
    NULL::BIGINT AS time_ns,
    NULL::DOUBLE AS bytes,              -- one of these two is set
    NULL::DOUBLE AS bytes_per_second
WHERE FALSE
