-- One row per row that get_next would have.
-- version: 1
-- grain: row_id
-- into: src_get_next
SELECT
    position AS row_id,
    device_id,
    model_id,
    index_id,
    start_tick AS start_time,
    end_tick AS end_time
FROM raw_iterations
WHERE kind = 'get_next'
