-- One row per kind of thing that reading the files had to repair or do without.
-- version: 1
-- grain: device_id, code, message
-- into: rec_quality
SELECT
    device_id,
    code,
    severity,
    count,
    message
FROM src_notes
