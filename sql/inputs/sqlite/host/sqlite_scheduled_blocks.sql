-- One row per task whose block numbers the scheduler chose at run time; they replace those of the launch.
-- version: 1
-- grain: device_id, stream_id, task_id, batch_id
WITH block_records AS (
    SELECT
        b.*,
        tick_instant(b.timestamp, d.tick_mhz, d.anchor_tick, d.anchor_ns) - c.wall_offset_ns AS start_time
    FROM src_ts_block_num AS b
    INNER JOIN src_devices AS d USING (device_id)
    CROSS JOIN src_capture AS c
)

SELECT
    device_id,
    stream_id,
    task_id,
    batch_id,
    -- The low 16 bits hold the number of blocks; the high bits, how many blocks of the other core type go with each.
    arg_max(block_num % 65536, row_id) AS block_num,
    arg_max((block_num % 65536) * (block_num // 65536), row_id) AS mix_block_num
FROM with_batch_ids(block_records, sqlite_flips)
GROUP BY ALL
