-- One row per operator, with its role in a model. The role is NULL if no row of kernel_patterns fits.
-- version: 1
-- grain: operator_id
-- scope: private
WITH kinds AS MATERIALIZED (
    SELECT
        *,
        -- Level 0 records no types, but names end in them: aclnnMm_MatMulCommon_MatMulV2, Default/dense/MatMul-op12.
        replace(lower(coalesce(
            op_type,
            if(starts_with(name, 'aclnn'), split_part(name, '_', -1), split_part(split_part(name, '/', -1), '-op', 1))
        )), '_', '') AS kind
    FROM operators
),

matches AS (
    SELECT
        k.kind,
        arg_min(p.role, (coalesce(p.priority, 0), p.role)) AS role
    FROM (SELECT DISTINCT kind FROM kinds) AS k
    INNER JOIN kernel_patterns AS p ON k.kind LIKE lower(p.pattern)
    GROUP BY k.kind
)

SELECT
    k.operator_id,
    k.kind,
    k.input_shapes || '>' || coalesce(k.output_shapes, '') AS shapes,
    coalesce(k.core_type, k.host_type) IN ('AI_CORE', 'MIX_AIC', 'KERNEL_AICORE', 'KERNEL_MIX_AIC') AS is_cube,
    CASE
        -- Only its name tells an embedding from any other lookup.
        WHEN starts_with(k.kind, 'gather') AND regexp_matches(k.name, '(?i)^aclnnEmbedding|embedding/[^/]*$') THEN 'embedding'
        WHEN m.role IS NULL AND is_cube AND contains(concat(k.input_formats, k.output_formats), 'FRACTAL_Z') THEN 'conv'
        ELSE m.role
    END AS role,
    coalesce(regexp_matches(k.kind, 'grad(v\d|d|aicore)?$|backprop|backward|bwd'), FALSE) AS is_gradient,
    is_gradient OR coalesce(regexp_matches(k.name, '^aclnn[^_]*Backward|^Gradients/'), FALSE) AS is_backward
FROM kinds AS k
LEFT JOIN matches AS m USING (kind)
