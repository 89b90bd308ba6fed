-- One row per row of StepTime, unless the framework marked its steps on the host too.
-- version: 1
-- grain: none
-- into: rec_steps
SELECT
    device_id,
    s.index_id AS step_id,
    start_within(tick_instant(nullif(s.step_start, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns), 0, rec_window) AS start_ns,
    start_within(tick_instant(nullif(s.step_end, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns), 0, rec_window) AS end_ns,
    FALSE AS is_host_range
FROM src_step_time AS s
INNER JOIN src_devices AS d USING (device_id)
CROSS JOIN rec_window
WHERE NOT EXISTS (SELECT 1 FROM marked_steps AS m WHERE m.end_ns >= m.start_ns)
