-- Does one kernel keep feeding the next, with both either starved by the host or bound by memory?
-- version: 2
-- grain: none
-- into: faults
WITH fusible AS (
    SELECT
        p.*,
        a.operator || ' > ' || b.operator AS names
    FROM kernel_pairs AS p
    INNER JOIN kernel_groups AS a ON p.capture_id = a.capture_id AND p.device_id = a.device_id AND p.previous_group_id = a.group_id
    INNER JOIN kernel_groups AS b ON p.capture_id = b.capture_id AND p.device_id = b.device_id AND p.group_id = b.group_id
    WHERE
        -- No capture names tensors, so an output is taken to be read if an input has its shape. A run of equal kernels
        -- is a loop over different tensors.
        list_has_any(list_filter(string_split(a.output_shapes, ';'), LAMBDA shape: shape <> ''), string_split(b.input_shapes, ';'))
        AND a.group_id <> b.group_id AND a.core_type <> 'AI_CPU' AND b.core_type <> 'AI_CPU'
        AND (p.is_starved OR (a.vector_move_ratio > threshold('busy_pipe_share') AND b.vector_move_ratio > threshold('busy_pipe_share')))
)

SELECT
    d.capture_id,
    d.device_id,
    'fusible_kernels' AS check_id,
    coalesce(d.needs_run, d.needs_types, CASE WHEN d.needs_launches IS NOT NULL THEN d.needs_pipes END) AS lacks,
    p.group_id,
    p.total_ns AS cost_ns,
    1 - p.shorter_ns / nullif(p.total_ns, 0) AS scale,
    p.runs AS spared_launches,
    TRUE AS is_general,
    if(p.is_starved, 'starved', 'memory') AS advice,
    p.names AS detail
FROM checked_devices AS d
LEFT JOIN fusible AS p ON d.capture_id = p.capture_id AND d.device_id = p.device_id
