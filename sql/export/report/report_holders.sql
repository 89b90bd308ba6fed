-- One row per operator that holds most at the peak of the device whose memory is drawn.
-- version: 1
-- grain: position
SELECT
    *,
    count(*) OVER () AS all_rows,
    row_number() OVER (ORDER BY size_bytes DESC, operator ASC) AS position
FROM memory_holders
SEMI JOIN report_memory USING (capture_id, device_id)
ORDER BY position
LIMIT 8
