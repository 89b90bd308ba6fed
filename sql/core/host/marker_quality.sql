-- One row if --step-marker names no range of the capture.
-- version: 1
-- grain: code
-- into: quality_notes
WITH commonest AS (
    SELECT
        name,
        count(*) AS count,
        count(*) OVER () AS names
    FROM framework_calls
    WHERE role = 'range'
    GROUP BY name
    ORDER BY count(*) DESC, name ASC
    LIMIT 10
),

offer AS (
    SELECT
        'Its ranges are ' || string_agg('"' || name || '" (' || count || ')', ', ' ORDER BY count DESC, name ASC)
        || CASE WHEN max(names) > count(*) THEN ' and ' || (max(names) - count(*)) || ' more in the table ranges.' ELSE '.' END
            AS words
    FROM commonest
)

SELECT
    'step_marker_not_found' AS code,
    'warning' AS severity,
    1 AS count,
    '--step-marker "' || p.step_marker || '" names no range of the capture, so it was not used. ' || coalesce(
        o.words,
        'It has no ranges: mark some with record_function (needs ProfilerActivity.CPU) or mstx (needs mstx=True, or --msproftx=on).'
    ) AS message
FROM params AS p
CROSS JOIN offer AS o
WHERE p.step_marker IS NOT NULL AND NOT EXISTS (SELECT 1 FROM marker_ranges)
