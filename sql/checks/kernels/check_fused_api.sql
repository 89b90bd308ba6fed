-- Does the device spend time on operators that torch_npu offers as one fused call?
-- version: 2
-- grain: none
-- into: faults
SELECT
    d.capture_id,
    d.device_id,
    'fused_api' AS check_id,
    coalesce(d.needs_operators, d.needs_launches) AS lacks,
    k.group_id,
    k.total_ns AS cost_ns,
    -- The fused kernel takes about as long as the longest that it replaces. If it replaces one, its gain is unknown.
    CASE
        WHEN sum(k.spared_runs) OVER (PARTITION BY d.capture_id, d.device_id, k.api) > 0 THEN 1 - k.spared_ns / nullif(k.total_ns, 0)
    END AS scale,
    k.spared_runs AS spared_launches,
    if(k.api = 'torch_npu.fast_gelu', 'approximate', 'exact') AS advice,
    k.api AS detail
FROM checked_devices AS d
LEFT JOIN fused_api_kernels AS k ON d.capture_id = k.capture_id AND d.device_id = k.device_id
