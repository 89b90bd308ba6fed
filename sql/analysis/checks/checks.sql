-- One row per result of a user's check on one capture. A check adds its rows with `into: checks`, and may leave out any column.
-- version: 2
-- grain: none
-- scope: private
SELECT
    NULL::VARCHAR AS capture_id,   -- this and the next two are accepted, as findings has them, and not used
    NULL::BIGINT AS rank,
    NULL::DOUBLE AS share,
    NULL::BIGINT AS device_id,     -- without it, the capture's first device
    NULL::VARCHAR AS check_id,
    NULL::VARCHAR AS needs,        -- what the check lacked; the row is then no finding
    NULL::BOOLEAN AS is_clean,     -- it looked and found nothing; the row is then no finding
    NULL::VARCHAR AS severity,     -- high, medium or low; without it, by the cost
    NULL::BIGINT AS cost_ns,
    NULL::STRUCT(item BIGINT, cost_ns DOUBLE)[] AS claims,  -- in place of cost_ns: parts that are added up
    NULL::VARCHAR AS pool,         -- computing, waiting, moving, unsplit, host, queued or unexplained: a kind of the device's time
    NULL::BOOLEAN AS takes_rest,   -- in place of cost_ns: all of the time of that kind
    NULL::VARCHAR AS place,
    NULL::VARCHAR AS title,        -- without it, the check's id
    NULL::VARCHAR AS message,
    NULL::VARCHAR AS remedy,
    NULL::VARCHAR AS evidence_sql
WHERE FALSE
