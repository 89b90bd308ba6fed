-- One row per detailed device, detailed step, phase and block. A NULL step is the mean of all steps, as in `ascendql model`.
-- version: 1
-- grain: device, step, phase, block
WITH parts AS (
    SELECT capture_id, device_id, NULL AS step, phase, block, kernels, kernel_ns, flops FROM model_blocks
    UNION ALL
    SELECT b.capture_id, b.device_id, b.step_id AS step, b.phase, b.block, b.kernels, b.kernel_ns, b.flops FROM blocks AS b
    SEMI JOIN report_steps AS s ON b.step_id = s.step AND s.is_detailed
)

SELECT
    d.device,
    p.* EXCLUDE (capture_id, device_id)
FROM parts AS p
INNER JOIN report_origins AS d USING (capture_id, device_id)
