-- One row per kernel, with the class under which the summary counts it.
-- version: 1
-- grain: task_uid
-- scope: private
-- As in the vendor's summary, a role gives a class only where the type is recorded.
WITH operator_classes AS MATERIALIZED (
    SELECT
        o.operator_id,
        CASE
            WHEN lower(o.name) LIKE 'aclnninplacecopy%tensormove%' THEN 'tensor_move'
            WHEN r.role IN ('fused_matmul', 'fused_experts') THEN 'fused_comm'
            WHEN lower(o.name) IN ('allgathermatmul', 'matmulreducescatter', 'matmulallreduce') THEN 'fused_comm'
        END AS named_class,
        CASE
            WHEN o.op_type IS NULL THEN NULL
            WHEN r.role = 'paged_attention' THEN r.role
            WHEN starts_with(r.kind, 'conv') THEN 'conv'
            WHEN is_attention_role(r.role) THEN 'fa'
            WHEN r.role IN ('matmul', 'grouped_matmul') THEN 'matmul'
        END AS typed_class,
        r.is_cube AS is_for_cube
    FROM operators AS o
    INNER JOIN operator_roles AS r USING (operator_id)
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
