-- One row per row that KfcInfo would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_kfc_info
SELECT
    k.* EXCLUDE (s, t, tick, group_key) REPLACE (if(isfinite(k.duration_estimated), k.duration_estimated, -1) AS duration_estimated),
    packed_stream(k.s, k.t, 1, d.is_wide) AS stream_id,
    packed_task(k.s, k.t, 1, d.is_wide) AS task_id,
    no_id() AS context_id,
    whole_ns(device_ns(k.tick, d.tick_mhz, d.anchor_tick, d.anchor_mono)) AS timestamp
FROM src_raw_kfc_tasks AS k
INNER JOIN raw_devices AS d ON k.device_id = d.device_id
WHERE k.group_key <> 0
