-- One row per compared step and figure of the summary or group of kernels.
-- version: 1
-- grain: pair, side, step_id, section, name, op_type, core_type, input_shapes
WITH kinds AS (
    SELECT
        capture_id,
        device_id,
        step_id,
        name,
        op_type,
        core_type,
        input_shapes,
        count(*) AS count,
        sum(duration_ns) AS total_ns,
        min(duration_ns) AS min_ns,
        max(duration_ns) AS max_ns
    FROM kernels
    WHERE NOT is_warmup
    GROUP BY capture_id, device_id, step_id, name, op_type, core_type, input_shapes
),

paired AS (
    SELECT
        s.pair,
        s.side,
        k.*
    FROM kinds AS k
    INNER JOIN compared_steps AS s ON k.capture_id = s.capture_id AND k.device_id = s.device_id AND k.step_id = s.step_id
),

-- If one side lists no kernels, compare none: the other side's kernels would all look new or gone.
sections AS (
    SELECT
        pair,
        unnest(if(count(DISTINCT side) FILTER (op_type IS NOT NULL) = 2, ['type', 'shape'], ['name'])) AS section
    FROM paired
    GROUP BY pair
    HAVING count(DISTINCT side) = 2
),

keyed AS (
    SELECT
        k.pair,
        k.side,
        k.step_id,
        s.section,
        if(s.section = 'name', k.name, NULL) AS name,
        if(s.section <> 'name', k.op_type, NULL) AS op_type,
        if(s.section <> 'name', k.core_type, NULL) AS core_type,
        if(s.section = 'shape', k.input_shapes, NULL) AS input_shapes,
        k.count,
        k.total_ns,
        k.min_ns,
        k.max_ns
    FROM paired AS k
    INNER JOIN sections AS s ON k.pair = s.pair
)

SELECT
    pair,
    side,
    step_id,
    section,
    name,
    op_type,
    core_type,
    input_shapes,
    NULL AS position,
    sum(count) AS count,
    sum(total_ns) AS total_ns,
    min(min_ns) AS min_ns,
    max(max_ns) AS max_ns
FROM keyed
GROUP BY pair, side, step_id, section, name, op_type, core_type, input_shapes
UNION ALL
SELECT
    pair,
    side,
    step_id,
    'figure' AS section,
    unnest([
        'e2e', 'computing', 'uncovered', 'free', 'marked_step', 'fa', 'conv', 'matmul', 'vector', 'tensor_move',
        'other_cube', 'paged_attention', 'fused_comm', 'wait', 'transmit', 'sdma'
    ]) AS name,
    NULL AS op_type,
    NULL AS core_type,
    NULL AS input_shapes,
    -- The five main figures keep their order; their parts follow by the size of the change.
    unnest([1, 2, 3, 4, 5]) AS position,
    NULL AS count,
    -- Leave out guessed kernel classes. Against a side with real classes, they would look like a change.
    unnest([
        e2e_ns, computing_ns, uncovered_ns, free_ns, marked_ns, fa_ns, conv_ns, matmul_ns,
        if(is_approximate, NULL, vector_ns), tensor_move_ns, if(is_approximate, NULL, other_cube_ns),
        paged_attention_ns, fused_comm_ns, wait_ns, transmit_ns, sdma_ns
    ]) AS total_ns,
    NULL AS min_ns,
    NULL AS max_ns
FROM compared_steps
