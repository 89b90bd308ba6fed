-- One row per group of like kernels that compute: the same operator, core, shapes, data types, blocks and busiest pipe.
-- version: 2
-- grain: device_id, group_id
WITH clocks AS (
    SELECT
        f.device_id,
        f.time_ns,
        greatest(0, 1 - f.mhz / coalesce(d.core_mhz, max(f.mhz) OVER (PARTITION BY f.device_id))) AS clock_drop
    FROM frequencies AS f
    LEFT JOIN devices AS d ON f.device_id = d.device_id
),

slowdowns AS (
    SELECT
        k.device_id,
        k.group_id,
        sum((k.duration_ns * c.clock_drop)::BIGINT) AS throttled_ns
    FROM grouped_kernels AS k
    -- The clock at its middle stands for the whole kernel.
    ASOF INNER JOIN clocks AS c ON k.device_id = c.device_id AND k.start_ns + k.duration_ns // 2 >= c.time_ns
    WHERE NOT k.is_aicpu AND k.device_id IN (SELECT l.device_id FROM clocks AS l WHERE l.clock_drop > 0)
    GROUP BY k.device_id, k.group_id
),

-- Ratios are summed as whole nanoseconds, which gives the same result in any order.
totals AS (
    SELECT
        k.device_id,
        k.group_id,
        min(k.task_uid) AS task_uid,
        if(count(m.phase) = count(*) AND min(m.phase) = max(m.phase), min(m.phase), NULL) AS phase,
        if(count(m.block) = count(*) AND min(m.block) = max(m.block), min(m.block), NULL) AS block,
        count(*) AS runs,
        sum(k.duration_ns)::BIGINT AS total_ns,
        max(k.duration_ns) AS longest_ns,
        min(k.step_id) AS first_step,
        max(k.step_id) AS last_step,
        sum((k.bound_ratio * k.duration_ns)::BIGINT) AS busy_ns,
        sum(CASE WHEN p.is_possible THEN (greatest(p.aic_mac_ratio, p.aiv_vec_ratio) * k.duration_ns)::BIGINT END) AS arithmetic_ns,
        sum(
            CASE WHEN p.is_possible AND p.is_vector THEN ((p.aiv_mte2_ratio + p.aiv_mte3_ratio) * k.duration_ns)::BIGINT END
        ) AS moving_ns
    FROM grouped_kernels AS k
    LEFT JOIN kernel_pipes AS p ON k.task_uid = p.task_uid
    LEFT JOIN kernel_parts AS m ON k.task_uid = m.task_uid
    GROUP BY k.device_id, k.group_id
)

SELECT
    device_id,                                                     -- NPU number on its host
    group_id,                                                      -- a hash of what its kernels have in common, so the same on every rank
    coalesce(k.op_type, k.name) AS operator,                       -- op_type of kernels, or the name where the type is unknown
    k.core_type,                                                   -- as in kernels
    k.input_shapes,                                                -- as in kernels
    k.input_data_types,                                            -- as in kernels
    k.input_formats,                                               -- as in kernels
    k.output_shapes,                                               -- as in kernels
    k.block_num,                                                   -- as in kernels
    k.bound_pipe,                                                  -- as in kernels
    k.role,                                                        -- as in kernels
    k.bytes_moved,                                                 -- as in kernels: by one of them
    t.phase,                                                       -- as in kernel_parts, if all have the same
    t.block,                                                       -- as in kernel_parts, if all have the same
    t.runs,                                                        -- number of kernels, warm-up left out
    t.total_ns,                                                    -- their summed time
    t.longest_ns,                                                  -- the longest of them
    t.first_step,                                                  -- the first step in which one ran
    t.last_step,                                                   -- the last step in which one ran
    t.busy_ns / nullif(t.total_ns, 0) AS busy_ratio,               -- share of their time in which bound_pipe was busy
    t.arithmetic_ns / nullif(t.total_ns, 0) AS arithmetic_ratio,   -- the same for the busier of the pipes mac and vec
    t.moving_ns / nullif(t.total_ns, 0) AS vector_move_ratio,      -- for vector kernels, the ratios of loads and stores added up
    s.throttled_ns::BIGINT AS throttled_ns                         -- time lost below the rated clock, or else the highest reading; NULL if the clock never fell
FROM totals AS t
INNER JOIN kernels AS k USING (device_id, task_uid)
LEFT JOIN slowdowns AS s USING (device_id, group_id)
ORDER BY device_id, group_id
