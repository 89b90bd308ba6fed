-- One row per row that all_reduce would have.
-- version: 1
-- grain: row_id
-- into: src_all_reduce
SELECT
    r.position AS row_id,
    device_id,
    model_id,
    i.end_tick AS iteration_end,
    r.start_tick,
    r.end_tick
FROM raw_iterations AS r
INNER JOIN raw_iterations AS i USING (device_id, model_id, index_id)
WHERE r.kind = 'reduce' AND i.kind = 'iteration'
