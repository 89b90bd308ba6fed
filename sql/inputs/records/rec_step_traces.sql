-- One row per iteration or step with its forward and backward marks. What is absent is NULL.
-- version: 1
-- grain: device_id, position
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS position,        -- stored order
    NULL::BIGINT AS model_id,
    NULL::BIGINT AS index_id,
    NULL::BIGINT AS start_ns,
    NULL::BIGINT AS forward_ns,      -- the forward pass begins
    NULL::BIGINT AS backward_ns,     -- the backward pass ends
    NULL::BIGINT AS end_ns,
    NULL::DOUBLE AS iteration_us,
    NULL::DOUBLE AS passes_us,       -- forward to backward
    NULL::DOUBLE AS refresh_us,      -- backward to end
    NULL::DOUBLE AS data_wait_us     -- from the end of the iteration before to the forward pass
WHERE FALSE
