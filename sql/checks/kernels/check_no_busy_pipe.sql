-- Do long kernels leave every pipe of their cores partly idle?
-- version: 2
-- grain: none
-- into: faults
SELECT
    d.capture_id,
    d.device_id,
    'no_busy_pipe' AS check_id,
    d.needs_pipes AS lacks,
    g.group_id,
    g.total_ns AS cost_ns,
    g.busy_ratio / threshold('busy_pipe_share') AS scale,
    TRUE AS is_general,
    CASE WHEN g.operator ILIKE '%attention%' THEN 'attention' ELSE 'other' END AS advice,
    json_object('busy_share', threshold('busy_pipe_share')) AS facts
FROM checked_devices AS d
LEFT JOIN kernel_groups AS g
    ON
        d.capture_id = g.capture_id AND d.device_id = g.device_id
        AND g.busy_ratio < threshold('busy_pipe_share') AND g.total_ns >= threshold('long_kernel_ns') * g.runs
