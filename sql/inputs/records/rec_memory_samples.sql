-- One row per reading of a component's device memory.
-- version: 1
-- grain: none
SELECT
    NULL::BIGINT AS row_id,
    NULL::BIGINT AS device_id,
    NULL::VARCHAR AS component,   -- PTA, GE, PTA+GE, APP, or a CANN module such as HCCL
    NULL::BIGINT AS time_ns,
    NULL::BIGINT AS allocated_bytes,
    NULL::BIGINT AS reserved_bytes,
    NULL::BIGINT AS active_bytes
WHERE FALSE
