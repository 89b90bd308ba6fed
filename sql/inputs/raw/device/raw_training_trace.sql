-- One row per row that training_trace would have: an iteration or a step. 0 means absent.
-- version: 1
-- grain: device_id, row_id
-- into: src_training_trace
WITH spans AS (
    SELECT * FROM raw_iterations
    WHERE kind = 'iteration'
    UNION ALL BY NAME
    SELECT * FROM raw_steps
)

SELECT
    row_number() OVER (PARTITION BY s.device_id ORDER BY s.end_tick, s.position NULLS LAST, s.index_id) AS row_id,
    s.device_id,
    s.model_id,
    s.index_id AS iteration_id,
    coalesce(s.forward_tick, 0) AS fp_start,
    coalesce(s.backward_tick, 0) AS bp_end,
    s.end_tick AS iteration_end,
    s.end_tick - s.start_tick AS iteration_time,
    coalesce(s.backward_tick - s.forward_tick, 0) AS fp_bp_time,
    coalesce(s.end_tick - s.backward_tick, 0) AS grad_refresh_bound,
    coalesce(s.forward_tick - earlier.end_tick, 0) AS data_aug_bound
FROM spans AS s
ASOF LEFT JOIN spans AS earlier ON s.device_id = earlier.device_id AND s.forward_tick > earlier.end_tick
