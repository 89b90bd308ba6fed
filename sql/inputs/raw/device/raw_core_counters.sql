-- One row per kernel and kind of core that it ran on, with the sums of its counters and the time that they stand for.
-- version: 1
-- grain: task_uid, is_vector
-- inline: true
WITH sums AS (
    SELECT
        m.task_uid,
        device_id,
        m.is_vector,
        bool_or(m.is_main) AS is_main,
        max(m.end_ns) AS end_ns,
        sum(COLUMNS('^(cycles|c[0-7])$'))
    FROM raw_counter_records AS m
    INNER JOIN src_raw_counters USING (device_id, row_id)
    WHERE m.task_uid IS NOT NULL
    GROUP BY ALL
),

-- One reading of 0 MHz discredits all of a device's.
readings AS (
    SELECT * FROM rec_frequencies
    QUALIFY min(mhz) OVER (PARTITION BY device_id) > 0
),

timed AS (
    SELECT
        s.*,
        if(s.is_main, k.block_num, k.mix_block_num) AS blocks,
        if(s.is_vector, d.vector_cores, d.cube_cores) AS cores,
        coalesce(f.mhz, d.core_mhz) AS mhz,
        d.core_mhz,
        d.chip_id
    FROM sums AS s
    ASOF LEFT JOIN readings AS f ON s.device_id = f.device_id AND s.end_ns >= f.time_ns
    INNER JOIN rec_kernels AS k ON s.task_uid = k.task_uid
    INNER JOIN raw_devices AS d ON s.device_id = d.device_id
)

SELECT
    * EXCLUDE (is_main, end_ns, blocks, cores, mhz, chip_id),
    -- The vendor's tables of a 310B have two places. Those of a 910B are not rounded.
    CASE WHEN blocks > 0 AND cores > 0 THEN cycles / mhz / blocks * ceil(blocks / cores) END AS exact_us,
    coalesce(if(chip_id = 7, round(exact_us, 2), exact_us), 0) AS total_us
FROM timed
