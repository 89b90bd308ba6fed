-- One row per model in ModelName.
-- version: 1
-- grain: model_id
-- into: rec_models
SELECT
    model_id,
    arg_max(model_name, row_id) AS name
FROM src_model_names
GROUP BY model_id
