-- One row per step of the framework that has exactly two marks on the device.
-- version: 1
-- grain: device_id, index_id
SELECT
    device_id,
    index_id,
    arg_min(model_id, tick) AS model_id,
    min(tick) AS start_tick,
    max(tick) AS end_tick
FROM (SELECT DISTINCT * EXCLUDE (row_id) FROM src_raw_step_marks WHERE tag IN (60000, 60001)) AS marks
GROUP BY device_id, index_id
HAVING count(*) = 2
