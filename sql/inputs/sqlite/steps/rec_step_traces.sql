-- One row per iteration or step with its forward and backward marks. What is absent is NULL.
-- version: 1
-- grain: device_id, position
SELECT
    device_id,
    t.row_id AS position,  -- stored order
    t.model_id,
    t.iteration_id AS index_id,
    tick_instant(t.iteration_end - t.iteration_time, d.tick_mhz, d.anchor_tick, d.anchor_ns) AS start_ns,
    tick_instant(nullif(t.fp_start, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns) AS forward_ns,  -- the forward pass begins
    tick_instant(nullif(t.bp_end, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns) AS backward_ns,  -- the backward pass ends
    tick_instant(nullif(t.iteration_end, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns) AS end_ns,
    tick_us(nullif(t.iteration_time, 0), d.tick_mhz) AS iteration_us,
    tick_us(nullif(t.fp_bp_time, 0), d.tick_mhz) AS passes_us,  -- forward to backward
    tick_us(nullif(t.grad_refresh_bound, 0), d.tick_mhz) AS refresh_us,  -- backward to end
    tick_us(nullif(t.data_aug_bound, 0), d.tick_mhz) AS data_wait_us  -- from the end of the iteration before to the forward pass
FROM src_training_trace AS t
INNER JOIN src_devices AS d USING (device_id)
