-- One row per model that has a name.
-- version: 1
-- grain: model_id
SELECT
    model_id,
    arg_max(model_name, row_id) AS name
FROM src_model_names
GROUP BY model_id
