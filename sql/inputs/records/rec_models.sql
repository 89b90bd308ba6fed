-- One row per model that has a name.
-- version: 1
-- grain: model_id
SELECT
    NULL::BIGINT AS model_id,
    NULL::VARCHAR AS name
WHERE FALSE
