-- One row per kernel and hardware counter of the cores that ran it. task_uid and counter are unique together.
-- version: 1
-- grain: none
-- inline: true
WITH uses AS (
    -- Listed rather than read from kernel_pipes, so that the planner knows how few they are.
    SELECT
        unnest([FALSE, FALSE, FALSE, FALSE, TRUE, TRUE, TRUE, TRUE]) AS is_vector,
        unnest([FALSE, FALSE, TRUE, TRUE, FALSE, FALSE, TRUE, TRUE]) AS cube_ran,
        unnest([FALSE, TRUE, FALSE, TRUE, FALSE, TRUE, FALSE, TRUE]) AS vector_ran
),

names AS (
    SELECT
        u.*,
        n.device_id,
        n.position,
        n.is_time,
        coalesce(n.core, if(u.is_vector, 'aiv', 'aic')) || '_' || n.measure AS counter
    FROM counter_columns AS n
    CROSS JOIN uses AS u
    WHERE CASE n.stored_core WHEN 'aic' THEN u.cube_ran WHEN 'aiv' THEN u.vector_ran ELSE TRUE END
),

readings AS (
    SELECT
        p.device_id,
        p.task_uid,
        n.counter,
        n.is_time,
        c.counters[n.position] AS stored
    FROM rec_counters AS c
    INNER JOIN kernel_pipes AS p ON c.task_uid = p.task_uid
    -- With an INNER JOIN, DuckDB may multiply the kernels first and then hold all readings in a hash table.
    LEFT JOIN names AS n
        ON p.device_id = n.device_id AND p.is_vector = n.is_vector AND p.cube_ran = n.cube_ran AND p.vector_ran = n.vector_ran
)

SELECT
    device_id,   -- NPU number on its host
    task_uid,    -- its row in kernels
    counter,     -- aic_ (cube) or aiv_ (vector), then total_time_ns, total_cycles, mac_ratio, mte2_time_ns, ...
    if(is_time, round(stored * 1e6) / 1000, stored) AS value   -- as recorded, even if impossible; ratios are 0 to 1
FROM readings
WHERE stored IS NOT NULL
