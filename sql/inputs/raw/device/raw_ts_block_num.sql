-- One row per row that TsBlockNum would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_ts_block_num
SELECT
    b.row_id,
    device_id,
    plain_stream(b.s, d.is_wide) AS stream_id,
    b.task_id,
    b.block_num,
    b.tick AS timestamp
FROM src_raw_blocks AS b
INNER JOIN raw_devices AS d USING (device_id)
