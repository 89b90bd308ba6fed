-- One row per row that DeviceHcclOpInfo would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_kfc_op_info
SELECT
    k.* EXCLUDE (s, t, tick),
    packed_stream(k.s, k.t, 1, d.is_wide) AS stream_id,
    0 AS source,
    whole_ns(device_ns(k.tick, d.tick_mhz, d.anchor_tick, d.anchor_mono)) AS timestamp
FROM src_raw_kfc_calls AS k
INNER JOIN raw_devices AS d ON k.device_id = d.device_id
