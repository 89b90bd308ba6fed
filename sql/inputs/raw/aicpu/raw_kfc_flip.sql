-- One row per row that AicpuTaskFlip would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_kfc_flip
SELECT
    k.row_id,
    device_id,
    packed_stream(k.s, k.t, 1, d.is_wide) AS stream_id,
    k.flip_num,
    whole_ns(device_ns(k.tick, d.tick_mhz, d.anchor_tick, d.anchor_mono)) AS timestamp
FROM src_raw_kfc_flips AS k
INNER JOIN raw_devices AS d USING (device_id)
