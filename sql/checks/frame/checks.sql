-- One row per verdict of a check. A check adds its rows with `into: checks`, and may leave out any column.
-- version: 1
-- grain: none
-- scope: private
SELECT
    NULL::VARCHAR AS capture_id,   -- this and rank are accepted, as every public table has them, and not used
    NULL::BIGINT AS rank,
    NULL::BIGINT AS device_id,     -- without it, the capture's first device
    NULL::VARCHAR AS check_id,
    NULL::VARCHAR AS needs,        -- what the check lacked; the row is then no finding
    NULL::BOOLEAN AS is_clean,     -- it looked and found nothing; the row is then no finding
    NULL::VARCHAR AS severity,     -- high, medium or low; without it, by the share of E2E
    NULL::BIGINT AS cost_ns,
    NULL::VARCHAR AS pool,         -- the row of time_pools that the cost comes out of
    NULL::BOOLEAN AS takes_rest,   -- its cost is whatever the other findings leave of the pool
    -- In place of cost_ns: the cost by kernel group or communication call. Each goes to the check that claims most for it.
    NULL::STRUCT(item BIGINT, cost_ns DOUBLE)[] AS claims,
    NULL::VARCHAR AS place,
    NULL::VARCHAR AS message,
    NULL::VARCHAR AS remedy,
    NULL::VARCHAR AS evidence_sql
WHERE FALSE
