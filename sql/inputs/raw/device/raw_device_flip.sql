-- One row per row that DeviceTaskFlip would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_device_flip
SELECT
    f.row_id,
    device_id,
    plain_stream(f.s, d.is_wide) AS stream_id,
    f.task_id,
    f.flip_num,
    whole_ns(device_ns(f.tick, d.tick_mhz, d.anchor_tick, d.anchor_mono)) AS timestamp
FROM src_raw_flips AS f
INNER JOIN raw_devices AS d USING (device_id)
