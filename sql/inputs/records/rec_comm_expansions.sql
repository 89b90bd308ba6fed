-- One row per execution of an ordinary call that the AI CPU expanded into tasks. The vendor names it on its own.
-- version: 1
-- grain: expansion_id
SELECT
    NULL::BIGINT AS expansion_id,   -- no op_uid has the same number
    NULL::BIGINT AS device_id,
    NULL::VARCHAR AS name,
    NULL::VARCHAR AS group_hash,
    NULL::BIGINT AS start_ns,
    NULL::DOUBLE AS start_frac,
    NULL::DOUBLE AS duration
WHERE FALSE
