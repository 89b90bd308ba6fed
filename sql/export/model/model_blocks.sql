-- One row per device and phase, or phase and block, as a mean over the chosen steps.
-- version: 1
-- grain: capture_id, device_id, phase, block
WITH summed AS (
    SELECT
        d.capture_id,
        d.rank,
        d.device_id,
        b.phase,
        if(c.group_by = 'phase', NULL, b.block) AS block,
        sum(b.kernels) / d.steps AS kernels,
        CAST(sum(b.kernel_ns) / d.steps AS BIGINT) AS kernel_ns,
        CAST(sum(b.exchange_ns) / d.steps AS BIGINT) AS exchange_ns,
        sum(b.flops) / d.steps AS flops,
        sum(b.flops) / nullif(sum(b.kernel_ns) * max(d.peak_tflops) * 1000, 0) AS mfu,
        weighted_avg(b.coverage, b.kernel_ns) AS coverage
    FROM blocks AS b
    CROSS JOIN top_choices AS c
    INNER JOIN model_devices AS d ON b.capture_id = d.capture_id AND b.device_id = d.device_id
    WHERE b.step_id IS NOT NULL AND is_chosen(b, c)
    GROUP BY d.capture_id, d.rank, d.device_id, d.steps, b.phase, if(c.group_by = 'phase', NULL, b.block)
)

SELECT
    *,
    kernel_ns / nullif(sum(kernel_ns) OVER (PARTITION BY capture_id, device_id), 0) AS share,
    row_number() OVER (
        PARTITION BY capture_id, device_id
        ORDER BY
            list_position(['forward', 'recompute', 'backward', 'optimizer'], phase) ASC NULLS LAST,
            list_position(['embedding', 'attention', 'mlp', 'moe', 'head', 'loss', 'sampling'], block) ASC NULLS LAST
    ) AS position
FROM summed
