-- One row per all-reduce or GetNext that is marked inside a row of rec_step_traces.
-- version: 1
-- grain: device_id, position, kind, number
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS position,     -- of the row of rec_step_traces
    NULL::VARCHAR AS kind,        -- reduce or get_next
    NULL::BIGINT AS number,       -- from 0 within the iteration and kind
    NULL::BIGINT AS start_ns,
    NULL::BIGINT AS end_ns,
    NULL::DOUBLE AS duration_us
WHERE FALSE
