-- One row per kernel that has hardware counters: how busy each pipe was, and which was busiest.
-- The ratios of a core type that did not run are NULL.
-- version: 2
-- grain: task_uid
-- scope: private
WITH layouts AS (
    SELECT
        device_id,
        min(position) FILTER (core IS NULL AND measure = 'total_time_ns') AS any_time,
        min(position) FILTER (core IS NULL AND measure = 'scalar_ratio') AS any_scalar,
        min(position) FILTER (core IS NULL AND measure = 'mte2_ratio') AS any_mte2,
        min(position) FILTER (core = 'aic' AND measure = 'total_time_ns') AS aic_time,
        min(position) FILTER (core = 'aic' AND measure = 'mac_time_ns') AS aic_mac_time,
        min(position) FILTER (core = 'aic' AND measure = 'total_cycles') AS aic_cycles,
        min(position) FILTER (core = 'aic' AND measure = 'mac_ratio') AS aic_mac,
        min(position) FILTER (core = 'aic' AND measure = 'scalar_ratio') AS aic_scalar,
        min(position) FILTER (core = 'aic' AND measure = 'mte1_ratio') AS aic_mte1,
        min(position) FILTER (core = 'aic' AND measure = 'mte2_ratio') AS aic_mte2,
        min(position) FILTER (core = 'aic' AND measure = 'mte3_ratio') AS aic_mte3,
        min(position) FILTER (core = 'aic' AND measure = 'fixpipe_ratio') AS aic_fixpipe,
        min(position) FILTER (core = 'aiv' AND measure = 'total_time_ns') AS aiv_time,
        min(position) FILTER (core = 'aiv' AND measure = 'vec_ratio') AS aiv_vec,
        min(position) FILTER (core = 'aiv' AND measure = 'scalar_ratio') AS aiv_scalar,
        min(position) FILTER (core = 'aiv' AND measure = 'mte2_ratio') AS aiv_mte2,
        min(position) FILTER (core = 'aiv' AND measure = 'mte3_ratio') AS aiv_mte3
    FROM counter_columns
    GROUP BY device_id
),

readings AS (
    SELECT
        l.*,
        c.task_uid,
        c.counters,
        k.duration_ns,
        o.block_num,
        coalesce(o.core_type IN ('AI_VECTOR_CORE', 'MIX_AIV'), FALSE) AS is_vector,
        coalesce(c.counters[l.aic_time] <> 0, TRUE) AS cube_ran,
        coalesce(c.counters[l.aiv_time] <> 0, TRUE) AS vector_ran
    FROM rec_counters AS c
    INNER JOIN layouts AS l ON c.device_id = l.device_id
    INNER JOIN (
        SELECT task_uid, operator_id, duration_ns FROM kernel_runs
        UNION ALL
        SELECT task_uid, operator_id, duration_ns FROM timeless_kernels
    ) AS k ON c.task_uid = k.task_uid
    INNER JOIN operators AS o ON k.operator_id = o.operator_id
),

ratios AS (
    SELECT
        device_id,
        task_uid,
        duration_ns,
        is_vector,
        cube_ran,
        vector_ran,
        greatest(counters[aic_time], counters[aic_mac_time]) > 0 AS used_cube,
        if(is_vector, NULL, counters[aic_cycles] / nullif(counters[aic_time] * block_num, 0)) AS cube_mhz,
        nullif(counters[aic_cycles] * counters[aic_mac], 0) AS mac_cycles,
        nullif(counters[coalesce(aic_time, if(is_vector, NULL, any_time))], 0) * 1000 AS cube_ns,
        nullif(counters[coalesce(aiv_time, if(is_vector, any_time, NULL))], 0) * 1000 AS vector_ns,
        if(cube_ran, counters[aic_mac], NULL) AS aic_mac_ratio,
        if(cube_ran, counters[coalesce(aic_scalar, if(is_vector, NULL, any_scalar))], NULL) AS aic_scalar_ratio,
        if(cube_ran, counters[aic_mte1], NULL) AS aic_mte1_ratio,
        if(cube_ran, counters[coalesce(aic_mte2, if(is_vector, NULL, any_mte2))], NULL) AS aic_mte2_ratio,
        if(cube_ran, counters[aic_mte3], NULL) AS aic_mte3_ratio,
        if(cube_ran, counters[aic_fixpipe], NULL) AS aic_fixpipe_ratio,
        if(vector_ran, counters[aiv_vec], NULL) AS aiv_vec_ratio,
        if(vector_ran, counters[coalesce(aiv_scalar, if(is_vector, any_scalar, NULL))], NULL) AS aiv_scalar_ratio,
        if(vector_ran, counters[coalesce(aiv_mte2, if(is_vector, any_mte2, NULL))], NULL) AS aiv_mte2_ratio,
        if(vector_ran, counters[aiv_mte3], NULL) AS aiv_mte3_ratio
    FROM readings
),

extremes AS (
    SELECT
        *,
        greatest(aic_mac_ratio, aic_scalar_ratio, aic_mte1_ratio, aic_mte2_ratio, aic_mte3_ratio, aic_fixpipe_ratio)
            AS cube_ratio,
        greatest(aiv_vec_ratio, aiv_scalar_ratio, aiv_mte2_ratio, aiv_mte3_ratio) AS vector_ratio
    FROM ratios
),

judged AS (
    SELECT
        *,
        -- A core's time assumes that its last wave of blocks is full, which can double it but no more.
        coalesce(greatest(cube_ns, vector_ns) <= 2 * duration_ns + 1000, TRUE)
        AND coalesce(greatest(cube_ratio, vector_ratio) <= 1.1, TRUE)
        AND least(
            0, cube_ns, aic_mac_ratio, aic_scalar_ratio, aic_mte1_ratio, aic_mte2_ratio, aic_mte3_ratio,
            aic_fixpipe_ratio, vector_ns, aiv_vec_ratio, aiv_scalar_ratio, aiv_mte2_ratio, aiv_mte3_ratio
        ) = 0 AS is_possible,
        -- In a mixed kernel, a core that ran only briefly is not the limit, however busy it was.
        coalesce(
            cube_ratio * cube_ns >= vector_ratio * vector_ns, cube_ratio >= vector_ratio, vector_ratio IS NULL
        ) AS is_cube_bound
    FROM extremes
)

SELECT
    device_id,
    task_uid,
    is_vector,
    cube_ran,
    vector_ran,
    used_cube,
    cube_mhz,
    if(is_possible, mac_cycles, NULL) AS mac_cycles,
    aic_mac_ratio,
    aiv_vec_ratio,
    aiv_mte2_ratio,
    aiv_mte3_ratio,
    is_possible,
    CASE WHEN is_possible THEN nullif(if(is_cube_bound, cube_ratio, vector_ratio), 0) END AS bound_ratio,
    CASE
        WHEN bound_ratio IS NULL THEN NULL
        WHEN is_cube_bound
            THEN CASE cube_ratio
                WHEN aic_mac_ratio THEN 'mac'
                WHEN aic_mte2_ratio THEN 'mte2'
                WHEN aic_mte1_ratio THEN 'mte1'
                WHEN aic_mte3_ratio THEN 'mte3'
                WHEN aic_fixpipe_ratio THEN 'fixpipe'
                ELSE 'scalar'
            END
        WHEN vector_ratio = aiv_vec_ratio THEN 'vec'
        WHEN vector_ratio = aiv_mte2_ratio THEN 'mte2'
        WHEN vector_ratio = aiv_mte3_ratio THEN 'mte3'
        ELSE 'scalar'
    END AS bound_pipe
FROM judged
