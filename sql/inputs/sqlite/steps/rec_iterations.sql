-- One row per iteration of a model. Model no_id() is the work that is launched op by op.
-- version: 1
-- grain: device_id, position
SELECT
    device_id,
    i.row_id AS position,  -- stored order
    i.model_id,
    i.index_id,  -- counted within the model
    i.iter_id,  -- counted over all models, by end
    tick_instant(nullif(i.step_start, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns) AS start_ns,
    tick_instant(nullif(i.step_end, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns) AS end_ns,
    i.step_start AS start_tick,
    i.step_end AS end_tick,
    -- A task starts on the very tick on which an iteration ends. Whether the vendor's cut holds that task depends on
    -- rounding, so this repeats the vendor's arithmetic in doubles, step by step.
    ((i.step_end - d.anchor_tick / 1e9 * 1e9) / (d.tick_mhz * 1e6) * 1e6 + (d.anchor_ns - c.wall_offset_ns) / 1e9 * 1e6)
    * 1e3 - tick_instant(i.step_end, d.tick_mhz, d.anchor_tick, d.anchor_ns - c.wall_offset_ns) AS end_drift  -- the vendor's end minus end_ns
FROM src_step_trace_data AS i
INNER JOIN src_devices AS d USING (device_id)
CROSS JOIN src_capture AS c
