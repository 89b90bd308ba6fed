-- One row per device with kernels that are not in `launches`.
-- version: 1
-- grain: device_id
-- into: quality_notes
SELECT
    device_id,
    'kernels_without_launch' AS code,
    'info' AS severity,
    count(*) AS count,
    'Kernels whose launch was not recorded; they have no operator, and belong to the step in which they start.' AS message
FROM work_launches
WHERE task_uid IS NOT NULL AND call_uid IS NULL
GROUP BY device_id
