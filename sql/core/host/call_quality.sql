-- One row if some host calls have no usable time.
-- version: 1
-- grain: code
-- into: quality_notes
SELECT
    'calls_without_time' AS code,
    'info' AS severity,
    count(*) AS count,
    'Host calls that were under way when profiling began or ended; they were set aside.' AS message
FROM rec_calls
WHERE NOT is_timed(start_ns, duration)
