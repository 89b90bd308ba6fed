-- One row per card of `ascendql kernel`: how long the kernel takes, what its pipes do, and how far it is from the roof.
-- version: 1
-- grain: card
WITH chips AS (
    SELECT
        e.capture_id,
        e.device_id,
        max(e.cube_cores) AS cube_cores,
        max(d.vector_cores) AS vector_cores,
        max(e.memory_gbps) AS memory_gbps
    FROM efficiency AS e
    INNER JOIN devices AS d USING (capture_id, device_id)
    GROUP BY e.capture_id, e.device_id
),

counters AS (
    SELECT
        k.card,
        k.capture_id,
        k.task_uid,
        k.duration_ns,
        c.counter,
        c.value
    FROM kernel_counters AS c
    INNER JOIN card_kernels AS k USING (capture_id, task_uid)
),

counter_means AS (
    SELECT
        card,
        list({ 'counter': counter, 'value': value } ORDER BY counter) AS counters
    FROM (SELECT card, counter, round(avg(value), 6) AS value FROM counters GROUP BY card, counter) AS means
    GROUP BY card
),

core_times AS (
    SELECT
        capture_id,
        task_uid,
        max(value) AS core_ns
    FROM counters
    WHERE ends_with(counter, 'total_time_ns')
    GROUP BY capture_id, task_uid
),

device_times AS (
    SELECT
        card,
        list(
            { 'capture_id': capture_id, 'rank': rank, 'device_id': device_id, 'count': runs, 'mean_ns': mean_ns }
            ORDER BY rank, capture_id, device_id
        ) AS devices
    FROM (
        SELECT card, capture_id, rank, device_id, count(*) AS runs, CAST(avg(duration_ns) AS BIGINT) AS mean_ns
        FROM card_kernels
        GROUP BY card, capture_id, rank, device_id
    ) AS means
    GROUP BY card
),

cards AS (
    SELECT
        k.card,
        mode(k.name ORDER BY k.name) AS name,
        min(k.op_type) AS op_type,
        min(k.role) AS role,
        min(k.core_type) AS core_type,
        min(k.input_shapes) AS input_shapes,
        min(k.input_data_types) AS input_data_types,
        min(k.input_formats) AS input_formats,
        min(k.output_shapes) AS output_shapes,
        min(k.output_data_types) AS output_data_types,
        min(k.output_formats) AS output_formats,
        count(*) AS count,
        CAST(sum(k.duration_ns) AS BIGINT) AS total_ns,
        CAST(avg(k.duration_ns) AS BIGINT) AS mean_ns,
        min(k.duration_ns) AS min_ns,
        CAST(median(k.duration_ns) AS BIGINT) AS median_ns,
        CAST(quantile_cont(k.duration_ns, 0.95) AS BIGINT) AS p95_ns,
        max(k.duration_ns) AS max_ns,
        -- Impossible counters give no limiting pipe, and no time either.
        CAST(avg(greatest(k.duration_ns - t.core_ns, 0)) FILTER (k.bound_pipe IS NOT NULL AND t.core_ns > 0) AS BIGINT) AS outside_ns,
        mode(k.bound_pipe ORDER BY k.bound_pipe) AS bound_pipe,
        nullif(min(k.block_num), 0) AS block_num,
        nullif(min(k.mix_block_num), 0) AS mix_block_num,
        core_count(min(k.core_type), max(p.cube_cores), max(p.vector_cores)) AS cores,
        min(k.flops) AS flops,
        min(k.bytes_moved) AS bytes_moved,
        sum(k.flops) / nullif(sum(k.duration_ns) FILTER (k.flops IS NOT NULL), 0) / 1000 AS tflops,
        round(weighted_avg(k.peak_share, k.duration_ns), 6) AS peak_share,
        sum(k.bytes_moved) / nullif(sum(k.duration_ns), 0) AS gbps,
        max(p.memory_gbps) AS memory_gbps
    FROM card_kernels AS k
    LEFT JOIN chips AS p USING (capture_id, device_id)
    LEFT JOIN core_times AS t USING (capture_id, task_uid)
    GROUP BY k.card
)

SELECT
    c.*,
    c.gbps / c.memory_gbps AS bandwidth_share,
    CASE
        WHEN has_roof(c.peak_share, c.core_type, c.role) THEN CAST(c.mean_ns * greatest(c.peak_share, bandwidth_share) AS BIGINT)
    END AS roof_ns,
    CASE WHEN roof_ns IS NOT NULL THEN if(c.peak_share >= coalesce(bandwidth_share, 0), 'arithmetic', 'memory') END AS roof,
    m.counters,
    d.devices
FROM cards AS c
LEFT JOIN counter_means AS m USING (card)
INNER JOIN device_times AS d USING (card)
