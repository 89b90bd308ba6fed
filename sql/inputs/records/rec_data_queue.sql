-- One row per sample of the queue that feeds GetNext.
-- version: 1
-- grain: device_id, position
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS position,   -- stored order
    NULL::VARCHAR AS name,
    NULL::BIGINT AS queue_size,
    NULL::DOUBLE AS start_us,   -- on an unknown clock
    NULL::DOUBLE AS end_us
WHERE FALSE
