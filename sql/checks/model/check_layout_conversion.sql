-- Does the device spend its time converting tensors between the usual layout and the cube unit's?
-- version: 1
-- grain: none
-- into: faults
WITH convolvers AS (
    SELECT DISTINCT
        capture_id,
        device_id
    FROM kernel_groups
    WHERE role = 'conv'
)

SELECT
    d.capture_id,
    d.device_id,
    'layout_conversion' AS check_id,
    d.needs_kernels AS lacks,
    g.group_id,
    g.total_ns AS cost_ns,
    threshold('layout_share') * d.computing_ns AS min_ns,
    json_object(
        'computing_share', sum(g.total_ns) OVER (PARTITION BY d.capture_id, d.device_id) / nullif(d.computing_ns, 0),
        CASE WHEN c.capture_id IS NULL THEN 'matmuls' WHEN d.has_pytorch THEN 'convolutions_pytorch' ELSE 'convolutions' END, TRUE
    )::VARCHAR AS facts
FROM checked_devices AS d
LEFT JOIN convolvers AS c ON d.capture_id = c.capture_id AND d.device_id = c.device_id
LEFT JOIN kernel_groups AS g ON d.capture_id = g.capture_id AND d.device_id = g.device_id AND g.role = 'layout'
