-- One row per kernel and hardware counter of the cores that ran it. task_uid and counter are unique together.
-- version: 1
-- grain: none
-- inline: true
WITH cores AS (
    SELECT unnest([FALSE, TRUE]) AS is_vector
),

names AS (
    SELECT
        n.device_id,
        n.position,
        n.stored_core,
        n.is_time,
        c.is_vector,
        coalesce(n.core, if(c.is_vector, 'aiv', 'aic')) || '_' || n.measure AS counter
    FROM counter_columns AS n
    CROSS JOIN cores AS c
),

readings AS (
    SELECT
        c.device_id,
        c.task_uid,
        p.is_vector,
        p.cube_ran,
        p.vector_ran,
        generate_subscripts(c.counters, 1) AS position,
        unnest(c.counters) AS stored
    FROM rec_counters AS c
    INNER JOIN kernel_pipes AS p ON c.task_uid = p.task_uid
)

SELECT
    r.device_id,   -- NPU number on its host
    r.task_uid,    -- its row in kernels
    n.counter,     -- aic_ (cube) or aiv_ (vector), then total_time_ns, total_cycles, mac_ratio, mte2_time_ns, ...
    if(n.is_time, round(r.stored * 1e6) / 1000, r.stored) AS value   -- as recorded, even if impossible; ratios are 0 to 1
FROM readings AS r
INNER JOIN names AS n ON r.device_id = n.device_id AND r.position = n.position AND r.is_vector = n.is_vector
WHERE r.stored IS NOT NULL AND CASE n.stored_core WHEN 'aic' THEN r.cube_ran WHEN 'aiv' THEN r.vector_ran ELSE TRUE END
