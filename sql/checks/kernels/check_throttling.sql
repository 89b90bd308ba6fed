-- Do kernels run below the rated clock? A low clock between kernels only saves power.
-- version: 2
-- grain: none
-- into: faults
SELECT
    d.capture_id,
    d.device_id,
    'throttling' AS check_id,
    d.needs_clock AS lacks,
    g.group_id,
    g.throttled_ns AS cost_ns,
    0 AS scale,
    threshold('throttling_share') * d.computing_ns AS min_ns,
    TRUE AS can_overlap,
    json_object('drop_share', sum(g.throttled_ns) OVER device / sum(g.total_ns) OVER device) AS facts
FROM checked_devices AS d
LEFT JOIN kernel_groups AS g
    ON d.capture_id = g.capture_id AND d.device_id = g.device_id AND g.throttled_ns >= threshold('clock_drop_share') * g.total_ns
WINDOW device AS (PARTITION BY d.capture_id, d.device_id)
