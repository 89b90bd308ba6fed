-- One row per count of something dropped, unmatched, repaired or missing. A count of 0 says nothing.
-- version: 1
-- grain: none
SELECT
    NULL::BIGINT AS device_id,
    NULL::VARCHAR AS code,
    NULL::VARCHAR AS severity,   -- warning if a result may mislead without it; info if it is ordinary
    NULL::BIGINT AS count,
    NULL::VARCHAR AS message
WHERE FALSE
