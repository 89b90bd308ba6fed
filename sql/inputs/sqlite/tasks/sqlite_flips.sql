-- One row per wrap or destruction of a stream, on the devices whose driver numbers batches.
-- version: 1
-- grain: device_id, stream_id, flip_count
SELECT
    f.device_id,
    f.stream_id,
    f.task_id,
    f.timestamp AS flip_time,
    coalesce(f.flip_num = 65535, FALSE) AS is_destruction,
    row_number() OVER stream AS flip_count,
    coalesce(lead(f.timestamp) OVER stream > f.timestamp, TRUE) AS is_last_at_time
FROM src_device_flip AS f
INNER JOIN src_devices AS d USING (device_id)
WHERE d.has_batches
WINDOW stream AS (PARTITION BY f.device_id, f.stream_id ORDER BY f.timestamp, f.row_id)
