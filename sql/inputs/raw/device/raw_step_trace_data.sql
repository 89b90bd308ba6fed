-- One row per row that step_trace_data would have. iter_id ranks the iterations of all models by their ends.
-- version: 1
-- grain: device_id, row_id
-- into: src_step_trace_data
SELECT
    row_number() OVER (PARTITION BY device_id ORDER BY end_tick, position) AS row_id,
    device_id,
    model_id,
    index_id,
    row_id AS iter_id,
    start_tick AS step_start,
    end_tick AS step_end
FROM raw_iterations
WHERE kind = 'iteration'
