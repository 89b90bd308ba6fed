-- One row per device and step: the share of the chip's arithmetic that the model used (MFU).
-- version: 1
-- grain: device_id, step_id
WITH work AS (
    SELECT
        device_id,
        step_id,
        CAST(sum(if(phase = 'recompute', NULL, flops)) AS DOUBLE) AS flops,
        sum(known_ns) / nullif(sum(cube_ns), 0) AS coverage
    FROM part_totals
    GROUP BY device_id, step_id
)

SELECT
    s.device_id,                                              -- NPU number on its host
    s.step_id,                                                -- its row in steps
    s.e2e_ns,                                                 -- as in step_overall
    TRY_CAST(w.flops AS BIGINT) AS flops,                     -- of the kernels whose shapes tell them, without recomputation; NULL if none do
    p.peak_tflops,                                            -- of the chip for 16-bit numbers; `--set peak_tflops` overrides it
    w.flops / nullif(s.e2e_ns * p.peak_tflops * 1000, 0) AS mfu,  -- flops over what the chip could do in e2e_ns, 0 to 1
    w.coverage,                                               -- share of the cube kernels' time whose FLOPs are known; below 1, mfu is too low
    p.peak_source,                                            -- recorded, set, or inferred from the kernels' blocks and counters
    p.cube_cores,                                             -- as recorded or inferred
    p.core_mhz,                                               -- as recorded or inferred
    CAST(p.memory_gbps AS DOUBLE) AS memory_gbps              -- published for such a chip; `--set memory_gbps` overrides it
FROM step_overall AS s
LEFT JOIN work AS w USING (device_id, step_id)
LEFT JOIN chip_peaks AS p USING (device_id)
