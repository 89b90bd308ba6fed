-- One row per device and range that could be a step. The source with the lowest `preference` on a device is taken.
-- version: 1
-- grain: none
-- scope: private
WITH models AS (
    SELECT
        *,
        bool_or(model_id = no_id()) OVER (PARTITION BY device_id) AS has_operator_model
    FROM rec_iterations
)

SELECT
    d.device_id,
    m.step_id,
    'marker' AS source,
    0 AS preference,
    m.start_ns,
    m.end_ns,
    TRUE AS is_host_range
FROM marker_ranges AS m
CROSS JOIN rec_devices AS d
UNION ALL
SELECT
    d.device_id,
    s.step_id,
    'framework' AS source,
    1 AS preference,
    s.start_ns,
    s.end_ns,
    s.is_host_range
FROM rec_steps AS s
INNER JOIN rec_devices AS d ON coalesce(s.device_id, d.device_id) = d.device_id
UNION ALL
-- Where graphs run inside op-by-op iterations, the outer ones are the steps.
SELECT
    device_id,
    CASE WHEN has_operator_model THEN index_id ELSE iter_id END AS step_id,
    'iteration' AS source,
    2 AS preference,
    start_ns,
    end_ns,
    FALSE AS is_host_range
FROM models
WHERE model_id = no_id() OR NOT has_operator_model
