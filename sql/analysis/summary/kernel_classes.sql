-- One row per kernel, with the class under which the summary counts it.
-- version: 1
-- grain: task_uid
-- scope: private
-- Without min(), DuckDB moves the filters on the classes below the grouping and matches a name once per kernel.
WITH names AS (
    SELECT
        name,
        CASE
            WHEN lower(min(name)) LIKE 'aclnninplacecopy%tensormove%' THEN 'tensor_move'
            WHEN lower(name) IN ('allgathermatmul', 'matmulreducescatter', 'matmulallreduce') THEN 'fused_comm'
        END AS named_class
    FROM kernel_runs
    GROUP BY name
),

types AS (
    SELECT
        op_type,
        CASE
            WHEN contains(lower(min(op_type)), 'pagedattention') THEN 'paged_attention'
            WHEN regexp_matches(lower(op_type), 'flashattention|fusedinferattention') THEN 'fa'
            WHEN starts_with(lower(op_type), 'conv') THEN 'conv'
            WHEN contains(lower(op_type), 'matmul') THEN 'matmul'
        END AS typed_class
    FROM kernel_runs
    GROUP BY op_type
),

positions AS (
    SELECT
        device_id,
        min(position) FILTER (name = 'aic_total_time') AS cube_at,
        min(position) FILTER (name IN ('aic_mac_time', 'mac_time', 'mac_exe_time')) AS mac_at
    FROM rec_counter_names
    GROUP BY device_id
),

measured AS (
    SELECT
        c.task_uid,
        greatest(c.counters[p.cube_at], c.counters[p.mac_at]) > 0 AS used_cube
    FROM rec_counters AS c
    INNER JOIN positions AS p USING (device_id)
)

SELECT
    k.task_uid,
    CASE
        WHEN k.is_communication THEN 'communication'
        WHEN t.typed_class = 'paged_attention' THEN t.typed_class
        ELSE coalesce(
            n.named_class,
            f.family,
            t.typed_class,
            CASE coalesce(
                m.used_cube,
                coalesce(k.core_type, k.host_type) IN ('AI_CORE', 'MIX_AIC', 'KERNEL_AICORE', 'KERNEL_MIX_AIC')
            ) WHEN TRUE THEN 'other_cube' WHEN FALSE THEN 'vector' END
        )
    END AS kernel_class
FROM kernel_runs AS k
LEFT JOIN (SELECT * FROM names WHERE named_class IS NOT NULL) AS n USING (name)
LEFT JOIN (SELECT * FROM types WHERE typed_class IS NOT NULL) AS t USING (op_type)
LEFT JOIN kernel_families AS f USING (task_uid)
LEFT JOIN measured AS m USING (task_uid)
