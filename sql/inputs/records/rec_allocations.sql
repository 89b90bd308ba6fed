-- One row per block of device memory that an operator allocated or freed.
-- version: 1
-- grain: row_id
SELECT
    NULL::BIGINT AS row_id,
    NULL::BIGINT AS device_id,
    NULL::VARCHAR AS operator,
    NULL::BIGINT AS size_bytes,
    NULL::BIGINT AS start_ns,   -- either end is NULL if it lies outside the capture
    NULL::BIGINT AS end_ns
WHERE FALSE
