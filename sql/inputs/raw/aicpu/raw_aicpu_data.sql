-- One row per row that AiCpuData would have, in ms. The AI CPU is task type 1 to the macros that unpack ids.
-- version: 1
-- grain: device_id, row_id
-- into: src_aicpu_data
SELECT
    a.row_id,
    device_id,
    packed_stream(a.s, a.t, 1, d.is_wide) AS stream_id,
    packed_task(a.s, a.t, 1, d.is_wide) AS task_id,
    device_ns(a.start_tick, d.tick_mhz, d.anchor_tick, d.anchor_mono) / 1e6 AS sys_start,
    device_ns(a.end_tick, d.tick_mhz, d.anchor_tick, d.anchor_mono) / 1e6 AS sys_end,
    (a.copy_us - a.compute_us) / 1000 AS compute_time,
    (a.copied_us - a.copy_us) / 1000 AS memcpy_time,
    sys_end - sys_start AS task_time,
    a.dispatch_us / 1000 AS dispatch_time,
    tick_span(a.finished_tick - a.submitted_tick, d.tick_mhz) / 1e6 AS total_time
FROM src_raw_aicpu AS a
INNER JOIN raw_devices AS d USING (device_id)
WHERE a.start_tick > 0 AND a.end_tick > 0
