-- One row per row that AicpuMasterStreamHcclTask would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_kfc_marks
SELECT
    k.row_id,
    device_id,
    packed_stream(k.aicpu_s, k.aicpu_t, 1, d.is_wide) AS aicpu_stream_id,
    packed_stream(k.s, k.t, 1, d.is_wide) AS stream_id,
    packed_task(k.s, k.t, 1, d.is_wide) AS task_id,
    k.type,
    whole_ns(device_ns(k.tick, d.tick_mhz, d.anchor_tick, d.anchor_mono)) AS timestamp
FROM src_raw_kfc_marks AS k
INNER JOIN raw_devices AS d USING (device_id)
