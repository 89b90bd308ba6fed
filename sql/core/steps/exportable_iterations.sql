-- One row per iteration that --model-id and --iteration-id can name. The framework's steps count as model no_id().
-- version: 1
-- grain: device_id, model_id, index_id
-- scope: private
WITH marked AS (
    SELECT
        device_id,
        no_id() AS model_id,
        step_id AS index_id,
        start_ns,
        end_ns,
        0 AS end_drift
    FROM step_candidates
    WHERE source = 'framework'
),

runs AS (
    SELECT * FROM marked
    UNION ALL BY NAME
    SELECT * FROM rec_iterations
    ANTI JOIN marked USING (device_id, model_id)
)

SELECT
    device_id,
    model_id,
    index_id,
    min(start_ns) AS start_ns,
    max(end_ns) AS end_ns,
    coalesce(arg_max(end_drift, end_ns), 0) AS end_drift,
    bool_or(model_id = chosen_model_id AND index_id - iteration_id BETWEEN 0 AND iteration_count - 1) AS is_chosen
FROM runs
CROSS JOIN (SELECT model_id AS chosen_model_id, iteration_id, iteration_count FROM params) AS p
WHERE end_ns >= start_ns AND model_id IS NOT NULL AND index_id IS NOT NULL
GROUP BY device_id, model_id, index_id
