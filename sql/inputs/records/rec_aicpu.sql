-- One row per operator that the AI CPU reported. The report has no name and no batch id.
-- version: 1
-- grain: device_id, position
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS position,     -- stored order
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS task_id,
    NULL::BIGINT AS start_ns,
    NULL::BIGINT AS end_ns,
    NULL::DOUBLE AS start_ms,     -- as stored, on the monotonic clock
    NULL::DOUBLE AS probe,        -- the end in monotonic ns, scaled the way the vendor does, which can decide a match
    NULL::DOUBLE AS compute,      -- this and the rest are in ns
    NULL::DOUBLE AS memcpy,
    NULL::DOUBLE AS task,
    NULL::DOUBLE AS dispatch,
    NULL::DOUBLE AS total
WHERE FALSE
