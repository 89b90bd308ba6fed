-- One row per device with all-reduce marks that lack their other half.
-- version: 1
-- grain: device_id
-- into: rec_quality
SELECT
    device_id,
    'reduce_marks_unpaired' AS code,
    'info' AS severity,
    count(*) AS count,
    'All-reduce marks without a start or an end; step_trace.csv and timeline.json leave them out.' AS message
FROM src_all_reduce
WHERE NOT coalesce(start_tick > 0 AND end_tick > 0, FALSE)
GROUP BY device_id
