-- One row per series of AI CPU records that is matched on its own.
-- version: 1
-- grain: key
-- scope: private
SELECT
    row_number() OVER () AS key,
    is_cut,
    device_id,
    stream_id,
    task_id
FROM aicpu_records
GROUP BY is_cut, device_id, stream_id, task_id
