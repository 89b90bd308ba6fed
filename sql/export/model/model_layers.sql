-- One row per device, phase and layer, as a mean over its runs in the chosen steps, beside the layers that are like it.
-- version: 1
-- grain: capture_id, device_id, phase, layer
WITH means AS (
    SELECT
        l.capture_id,
        l.rank,
        l.device_id,
        l.phase,
        l.layer,
        bool_or(l.is_moe) AS is_moe,
        count(*) AS runs,
        quantile_disc(l.kernels, 0.5) AS kernels,
        CAST(avg(l.kernel_ns) AS BIGINT) AS kernel_ns,
        CAST(avg(l.exchange_ns) AS BIGINT) AS exchange_ns,
        CAST(avg(l.duration_ns) AS BIGINT) AS duration_ns,
        avg(l.flops) AS flops,
        sum(l.flops) / nullif(sum(l.kernel_ns) * max(d.peak_tflops) * 1000, 0) AS mfu,
        weighted_avg(l.coverage, l.kernel_ns) AS coverage
    FROM layers AS l
    CROSS JOIN top_choices
    INNER JOIN model_devices AS d ON l.capture_id = d.capture_id AND l.device_id = d.device_id
    WHERE l.step_id IS NOT NULL AND is_chosen(l, top_choices)
    GROUP BY l.capture_id, l.rank, l.device_id, l.phase, l.layer
),

-- Layers with as many kernels are of one kind. A count that hardly any other layer has is the usual kind, with a difference.
kinds AS (
    SELECT
        *,
        if(
            count(*) OVER (PARTITION BY capture_id, device_id, phase, is_moe, kernels) > 2,
            kernels,
            quantile_disc(kernels, 0.5) OVER (PARTITION BY capture_id, device_id, phase, is_moe)
        ) AS like_kernels
    FROM means
)

SELECT
    *,
    CAST(quantile_disc(kernel_ns, 0.5) OVER alike AS BIGINT) AS like_kernel_ns,
    CAST(quantile_disc(duration_ns, 0.5) OVER alike AS BIGINT) AS like_duration_ns,
    -- Against the upper quartile, so that layers that take turns, such as sliding and full attention, do not all stand out.
    kernel_ns > (1 + threshold('odd_layer_share')) * quantile_cont(kernel_ns, 0.75) OVER alike AS is_slower,
    duration_ns > (1 + threshold('odd_layer_share')) * quantile_cont(duration_ns, 0.75) OVER alike AS is_longer,
    row_number() OVER (
        PARTITION BY capture_id, device_id ORDER BY list_position(['forward', 'recompute', 'backward'], phase), layer
    ) AS position
FROM kinds
WINDOW alike AS (PARTITION BY capture_id, device_id, phase, is_moe, like_kernels)
