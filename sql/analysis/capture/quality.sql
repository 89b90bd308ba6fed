-- One row per kind of data that was dropped, unmatched, repaired or missing.
-- version: 1
-- grain: device_id, code, message
SELECT
    device_id,                             -- NULL if it concerns the host or the whole capture
    code,                                  -- a stable name for the kind
    min(severity) AS severity,             -- warning if a result may mislead without it; info if it is ordinary
    CAST(sum(count) AS BIGINT) AS count,   -- how many rows or values
    message                                -- what happened, in words
FROM quality_notes
WHERE count > 0
GROUP BY device_id, code, message
ORDER BY severity DESC, code, device_id
