-- One row per group of kernels that `ascendql top` shows. The columns that are not grouped by are NULL.
-- version: 1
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

keyed AS (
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
        k.flops
    FROM kernels AS k
    CROSS JOIN top_choices AS c
    LEFT JOIN origins AS o ON k.capture_id = o.capture_id AND k.task_uid = o.task_uid
    WHERE
        NOT k.is_warmup
        AND (c.step_id IS NULL OR k.step_id = c.step_id)
        AND (c.rank IS NULL OR k.rank = c.rank)
        AND (c.device_id IS NULL OR k.device_id = c.device_id)
        AND (c.capture_id IS NULL OR k.capture_id = c.capture_id)
)

SELECT
    op_type,
    core_type,
    input_shapes,
    name,
    operator,
    module,
    count,
    total_ns,
    total_ns / nullif(sum(total_ns) OVER (), 0) AS share,
    min_ns,
    median_ns,
    p95_ns,
    max_ns,
    bound_pipe,
    bound_ratio,
    tflops
FROM kernel_figures(keyed)
