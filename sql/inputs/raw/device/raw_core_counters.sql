-- One row per kernel with counters: for each kind of core their sums, and the time that the cycles stand for, in us.
-- version: 1
-- grain: task_uid
-- inline: true
WITH sums AS (
    SELECT
        m.task_uid,
        device_id,
        bool_or(m.is_main AND m.is_vector) AS is_vector_main,
        max(m.mhz) FILTER (m.is_main) AS mhz,
        sum(if(m.is_vector, 0, COLUMNS('^(cycles|c[0-7])$'))) AS "cube_\0",
        sum(if(m.is_vector, COLUMNS('^(cycles|c[0-7])$'), 0)) AS "vector_\0"
    FROM raw_counter_records AS m
    INNER JOIN src_raw_counters USING (device_id, row_id)
    WHERE m.task_uid IS NOT NULL
    GROUP BY m.task_uid, device_id
    HAVING bool_or(m.is_main)
)

SELECT
    s.* EXCLUDE (is_vector_main, mhz),
    coalesce(d.core_mhz, 0) AS core_mhz,
    core_time_us(
        s.cube_cycles, coalesce(s.mhz, d.core_mhz), if(s.is_vector_main, k.mix_block_num, k.block_num), d.cube_cores, d.chip_id
    ) AS cube_total_us,
    core_time_us(
        s.vector_cycles, coalesce(s.mhz, d.core_mhz), if(s.is_vector_main, k.block_num, k.mix_block_num), d.vector_cores, d.chip_id
    ) AS vector_total_us
FROM sums AS s
INNER JOIN rec_kernels AS k ON s.task_uid = k.task_uid
INNER JOIN src_devices AS d ON s.device_id = d.device_id
