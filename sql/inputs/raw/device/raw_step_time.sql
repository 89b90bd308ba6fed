-- One row per row that StepTime would have.
-- version: 1
-- grain: device_id, index_id
-- into: src_step_time
SELECT
    row_number() OVER (PARTITION BY device_id ORDER BY end_tick) AS row_id,
    device_id,
    index_id,
    start_tick AS step_start,
    end_tick AS step_end
FROM raw_steps
