-- One row per launched task on a device whose driver numbers batches, with its batch. Threads that share a stream
-- share its batches.
-- version: 1
-- grain: row_id
WITH tracks AS (
    SELECT
        t.row_id,
        device_id,
        t.stream_id,
        t.task_id,
        t.tick,
        t.flip,
        t.task_type = 'FLIP_TASK' AS is_flip
    FROM src_raw_tracks AS t
    INNER JOIN src_devices AS d USING (device_id)
    WHERE d.has_batches AND t.task_type <> 'MAINTENANCE'
),

launches AS (
    SELECT row_id, device_id, stream_id, task_id, tick AS start_time FROM tracks
    WHERE NOT is_flip
),

flips AS (
    SELECT row_id, device_id, stream_id, task_id, tick AS timestamp, flip AS flip_num FROM tracks
    WHERE is_flip
),

numbered AS (
    SELECT * FROM numbered_flips(flips)
)

SELECT
    row_id,
    batch_id
FROM with_batch_ids(launches, numbered)
