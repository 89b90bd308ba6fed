-- Does the last wave of a kernel's blocks leave cores idle?
-- version: 2
-- grain: none
-- into: faults
WITH long_kernels AS (
    SELECT
        g.*,
        nullif(CASE
            WHEN g.core_type IN ('AI_CORE', 'MIX_AIC') THEN c.cube_cores
            WHEN g.core_type IN ('AI_VECTOR_CORE', 'MIX_AIV') THEN c.vector_cores
        END, 0) AS cores
    FROM kernel_groups AS g
    INNER JOIN devices AS c USING (capture_id, device_id)
    WHERE g.total_ns >= threshold('long_kernel_ns') * g.runs
)

SELECT
    d.capture_id,
    d.device_id,
    'idle_cores' AS check_id,
    coalesce(d.needs_types, CASE WHEN c.cube_cores IS NULL THEN 'cores' END) AS lacks,
    g.group_id,
    g.total_ns AS cost_ns,
    g.block_num / (ceil(g.block_num / g.cores) * g.cores) AS scale,
    TRUE AS is_general,
    'blocks' AS advice,
    concat(g.operator, ' (', g.block_num, '/', g.cores, ')') AS detail
FROM checked_devices AS d
LEFT JOIN devices AS c ON d.capture_id = c.capture_id AND d.device_id = c.device_id
LEFT JOIN long_kernels AS g ON d.capture_id = g.capture_id AND d.device_id = g.device_id AND g.block_num % g.cores > 0
