-- One row per device that ran kernels, with the most that its chip can do. The chip's name does not tell its variant.
-- version: 1
-- grain: device_id
-- scope: private
WITH observed AS (
    SELECT
        k.device_id,
        -- The library's matmuls and attention start at most one block on each core, and large ones use all.
        max(if(is_cube_role(r.role) AND r.is_cube AND o.block_num BETWEEN 1 AND 64, o.block_num, NULL)) AS cube_cores
    FROM (SELECT DISTINCT device_id, operator_id FROM kernel_runs) AS k
    INNER JOIN operators AS o USING (operator_id)
    INNER JOIN operator_roles AS r USING (operator_id)
    GROUP BY k.device_id
),

counted_clocks AS (
    SELECT
        device_id,
        round(median(cube_mhz), -1) AS core_mhz
    FROM kernel_pipes
    WHERE is_possible AND cube_mhz > 0
    GROUP BY device_id
),

read_clocks AS (
    SELECT
        device_id,
        max(mhz) AS core_mhz
    FROM frequencies
    GROUP BY device_id
),

chips AS (
    SELECT
        d.device_id,
        coalesce(nullif(d.cube_cores, 0), o.cube_cores) AS cube_cores,
        coalesce(nullif(d.core_mhz, 0), nullif(f.core_mhz, 0), c.core_mhz) AS core_mhz,
        nullif(threshold('peak_tflops'), 0) AS set_tflops,
        CASE
            WHEN threshold('peak_tflops') > 0 THEN 'set'
            WHEN d.cube_cores > 0 AND d.core_mhz > 0 THEN 'recorded'
            ELSE 'inferred'
        END AS source
    FROM devices AS d
    INNER JOIN observed AS o USING (device_id)
    LEFT JOIN counted_clocks AS c USING (device_id)
    LEFT JOIN read_clocks AS f USING (device_id)
)

SELECT
    device_id,
    cube_cores,
    core_mhz,
    -- A cube core multiplies and adds 16 x 16 x 16 numbers of 16 bits in a cycle.
    coalesce(set_tflops, cube_cores * core_mhz * 8192 / 1e6) AS peak_tflops,
    if(peak_tflops IS NULL, NULL, source) AS peak_source,
    -- No capture records the bandwidth. These are the variants of the 910B and A3 that have only one.
    coalesce(nullif(threshold('memory_gbps'), 0), CASE
        WHEN cube_cores IN (20, 24) AND core_mhz IN (1800, 1850) THEN 1600
        WHEN cube_cores = 20 AND core_mhz = 1650 THEN 800
    END) AS memory_gbps
FROM chips
