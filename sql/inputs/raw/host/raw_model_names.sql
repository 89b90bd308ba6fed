-- One row per row that ModelName would have.
-- version: 1
-- grain: row_id
-- into: src_model_names
SELECT
    row_id,
    model_id,
    model_name
FROM src_raw_models
