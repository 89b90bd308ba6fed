-- One row per group of kernels that `ascendql top` shows. The columns that are not grouped by are NULL.
-- version: 2
-- grain: op_type, core_type, input_shapes, name, operator, module
WITH origins AS (
    SELECT
        l.capture_id,
        l.task_uid,
        if(c.group_by = 'operator', l.operator, NULL) AS operator,
        if(c.group_by = 'module', l.module, NULL) AS module
    FROM launches AS l
    CROSS JOIN top_choices AS c
    WHERE c.group_by IN ('operator', 'module')
),

grouped AS NOT MATERIALIZED (
    SELECT
        if(c.group_by IN ('type', 'shape'), k.op_type, NULL) AS op_type,
        if(c.group_by IN ('type', 'shape'), k.core_type, NULL) AS core_type,
        if(c.group_by = 'shape', k.input_shapes, NULL) AS input_shapes,
        if(c.group_by = 'name', k.name, NULL) AS name,
        o.operator,
        o.module,
        k.duration_ns,
        k.bound_pipe,
        k.bound_ratio,
        k.flops,
        k.peak_share,
        k.bytes_moved,
        k.step_id
    FROM chosen_kernels AS k
    CROSS JOIN top_choices AS c
    LEFT JOIN origins AS o ON k.capture_id = o.capture_id AND k.task_uid = o.task_uid
),

keyed AS (
    SELECT * EXCLUDE (peak_share, bytes_moved, step_id) FROM grouped
),

rates AS (
    SELECT
        (op_type, core_type, input_shapes, name, operator, module) AS group_key,
        sum(duration_ns) FILTER (step_id IS NOT NULL) AS stepped_ns,
        weighted_avg(peak_share, duration_ns) AS peak_share,
        sum(bytes_moved) / nullif(sum(duration_ns) FILTER (bytes_moved IS NOT NULL), 0) AS gbps
    FROM grouped
    GROUP BY op_type, core_type, input_shapes, name, operator, module
),

device_steps AS (
    SELECT count(*) AS steps
    FROM (SELECT DISTINCT capture_id, device_id, step_id FROM chosen_kernels WHERE step_id IS NOT NULL) AS seen
)

SELECT
    f.op_type,
    f.core_type,
    f.input_shapes,
    f.name,
    f.operator,
    f.module,
    f.count,
    f.total_ns,
    f.total_ns / nullif(sum(f.total_ns) OVER (), 0) AS share,
    f.min_ns,
    f.median_ns,
    f.p95_ns,
    f.max_ns,
    f.bound_pipe,
    f.bound_ratio,
    f.tflops,
    round(r.peak_share, 6) AS peak_share,
    r.gbps,
    CAST(coalesce(r.stepped_ns, 0) / nullif(s.steps, 0) AS BIGINT) AS per_step_ns
FROM kernel_figures(keyed) AS f
INNER JOIN rates AS r ON (f.op_type, f.core_type, f.input_shapes, f.name, f.operator, f.module) IS NOT DISTINCT FROM r.group_key
CROSS JOIN device_steps AS s
