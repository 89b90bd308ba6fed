-- One row per kernel, with the class under which the summary counts it.
-- version: 1
-- grain: task_uid
-- scope: private
WITH operator_classes AS MATERIALIZED (
    SELECT
        operator_id,
        CASE
            WHEN lower(name) LIKE 'aclnninplacecopy%tensormove%' THEN 'tensor_move'
            WHEN lower(name) IN ('allgathermatmul', 'matmulreducescatter', 'matmulallreduce') THEN 'fused_comm'
        END AS named_class,
        CASE
            WHEN contains(lower(op_type), 'pagedattention') THEN 'paged_attention'
            WHEN regexp_matches(lower(op_type), 'flashattention|fusedinferattention') THEN 'fa'
            WHEN starts_with(lower(op_type), 'conv') THEN 'conv'
            WHEN contains(lower(op_type), 'matmul') THEN 'matmul'
        END AS typed_class,
        coalesce(core_type, host_type) IN ('AI_CORE', 'MIX_AIC', 'KERNEL_AICORE', 'KERNEL_MIX_AIC') AS is_for_cube
    FROM operators
),

families AS (
    SELECT
        w.task_uid,
        s.family
    FROM work_launches AS w
    INNER JOIN launch_sources AS s ON w.framework_uid = s.call_uid
    WHERE s.family IS NOT NULL
)

SELECT
    k.task_uid,
    CASE
        WHEN k.is_communication THEN 'communication'
        WHEN o.typed_class = 'paged_attention' THEN o.typed_class
        ELSE coalesce(
            o.named_class,
            f.family,
            o.typed_class,
            CASE coalesce(p.used_cube, o.is_for_cube) WHEN TRUE THEN 'other_cube' WHEN FALSE THEN 'vector' END
        )
    END AS kernel_class
FROM kernel_runs AS k
INNER JOIN operator_classes AS o USING (operator_id)
LEFT JOIN families AS f USING (task_uid)
LEFT JOIN kernel_pipes AS p USING (task_uid)
