-- Are kernels limited by a pipe that moves data or runs scalar code, rather than by arithmetic?
-- version: 2
-- grain: none
-- into: faults
SELECT
    d.capture_id,
    d.device_id,
    'limiting_pipe' AS check_id,
    d.needs_pipes AS lacks,
    g.group_id,
    g.total_ns AS cost_ns,
    TRUE AS is_general,
    CASE
        WHEN g.bound_pipe = 'scalar' AND g.operator ILIKE '%attention%' THEN 'scalar_attention'
        WHEN g.bound_pipe = 'scalar' THEN 'scalar'
        WHEN g.core_type IN ('AI_CORE', 'MIX_AIC') THEN 'cube'
        WHEN list_contains(string_split(g.input_data_types, ';')[:1], 'FLOAT') THEN 'float32'
        ELSE 'memory'
    END AS advice,
    -- The remedies halve the traffic at best. Fused attention has no remedy whose effect is known.
    CASE WHEN advice <> 'scalar_attention' THEN greatest(0.5, g.arithmetic_ratio / threshold('busy_pipe_share')) END AS scale
FROM checked_devices AS d
LEFT JOIN kernel_groups AS g
    ON
        d.capture_id = g.capture_id AND d.device_id = g.device_id AND g.bound_pipe NOT IN ('mac', 'vec')
        AND g.busy_ratio >= threshold('busy_pipe_share') AND g.arithmetic_ratio < threshold('busy_pipe_share')
