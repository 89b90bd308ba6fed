-- One row per row of step_trace_data.
-- version: 1
-- grain: device_id, position
-- into: rec_iterations
SELECT
    device_id,
    i.row_id AS position,
    i.model_id,
    i.index_id,
    i.iter_id,
    tick_instant(nullif(i.step_start, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns) AS start_ns,
    tick_instant(nullif(i.step_end, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns) AS end_ns,
    i.step_start AS start_tick,
    i.step_end AS end_tick
FROM src_step_trace_data AS i
INNER JOIN src_devices AS d USING (device_id)
