-- One row per device and kind of AI CPU record that has no name.
-- version: 1
-- grain: device_id, code
-- into: quality_notes
SELECT
    device_id,
    CASE match_status WHEN 'matched' THEN 'aicpu_unnamed' ELSE 'aicpu_unmatched' END AS code,
    'info' AS severity,
    count(*) AS count,
    CASE match_status
        WHEN 'matched' THEN 'AI CPU records whose task no AI_CPU operator record names, as at level 0.'
        ELSE 'AI CPU records that found no task of their own; they are kept, some with a likely_name.'
    END AS message
FROM aicpu
WHERE name IS NULL
GROUP BY device_id, match_status
