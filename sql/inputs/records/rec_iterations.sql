-- One row per iteration of a model. Model no_id() is the work that is launched op by op.
-- version: 1
-- grain: device_id, position
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS position,     -- stored order
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS index_id,     -- counted within the model
    NULL::BIGINT AS iter_id,      -- counted over all models, by end
    NULL::BIGINT AS start_ns,
    NULL::BIGINT AS end_ns,
    NULL::BIGINT AS start_tick,
    NULL::BIGINT AS end_tick,
    NULL::DOUBLE AS end_drift     -- how far after end_ns the vendor's arithmetic in doubles puts the end
WHERE FALSE
