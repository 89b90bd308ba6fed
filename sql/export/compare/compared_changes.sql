-- One row per pair of devices and figure of the summary or group of kernels: its mean per step on both sides.
-- version: 1
-- grain: pair, section, name, op_type, core_type, input_shapes
WITH step_counts AS (
    SELECT
        pair,
        side,
        count(*) AS steps
    FROM compared_steps
    GROUP BY pair, side
),

summed AS (
    SELECT
        a.pair,
        a.side,
        a.section,
        a.name,
        a.op_type,
        a.core_type,
        a.input_shapes,
        min(a.position) AS position,
        -- A kernel that a step lacks took no time in it; a figure that a step lacks is unknown.
        if(a.section = 'figure', count(a.total_ns), min(c.steps)) AS steps,
        sum(a.count) AS count,
        sum(a.total_ns) AS total_ns,
        sum(a.total_ns * a.total_ns) AS squares,
        min(a.min_ns) AS min_ns,
        max(a.max_ns) AS max_ns
    FROM compared_amounts AS a
    INNER JOIN step_counts AS c ON a.pair = c.pair AND a.side = c.side
    GROUP BY a.pair, a.side, a.section, a.name, a.op_type, a.core_type, a.input_shapes
),

sides AS (
    SELECT
        *,
        total_ns / steps AS mean_ns,
        (steps * squares - total_ns * total_ns) / nullif(steps * (steps - 1), 0) AS variance
    FROM summed
),

joined AS (
    SELECT
        pair,
        section,
        name,
        op_type,
        core_type,
        input_shapes,
        min(position) AS position,
        if(section = 'figure', NULL, 0) AS absent,
        min(mean_ns) FILTER (side = 'base') AS base_ns,
        min(mean_ns) FILTER (side = 'new') AS new_ns,
        min(variance) FILTER (side = 'base') AS base_variance,
        min(variance) FILTER (side = 'new') AS new_variance,
        CASE WHEN count(variance) = count(*) THEN sqrt(sum(variance / steps)) END AS error_ns,
        min(count) FILTER (side = 'base') AS base_count,
        min(count) FILTER (side = 'new') AS new_count,
        min(total_ns) FILTER (side = 'base') AS base_total_ns,
        min(total_ns) FILTER (side = 'new') AS new_total_ns,
        min(min_ns) FILTER (side = 'base') AS base_min_ns,
        min(min_ns) FILTER (side = 'new') AS new_min_ns,
        min(max_ns) FILTER (side = 'base') AS base_max_ns,
        min(max_ns) FILTER (side = 'new') AS new_max_ns
    FROM sides
    GROUP BY pair, section, name, op_type, core_type, input_shapes
),

changed AS (
    SELECT
        *,
        coalesce(new_ns, absent) - coalesce(base_ns, absent) AS change_ns
    FROM joined
)

SELECT
    pair,
    position,
    section,
    name,
    op_type,
    core_type,
    input_shapes,
    CASE
        WHEN change_ns IS NULL THEN 'unknown'
        WHEN base_ns IS NULL THEN 'new'
        WHEN new_ns IS NULL THEN 'gone'
        WHEN change_ns = 0 THEN 'same'
        WHEN abs(change_ns) <= 3 * error_ns THEN 'noise'
        WHEN change_ns > 0 THEN 'slower'
        ELSE 'faster'
    END AS status,
    whole_ns(coalesce(base_ns, absent)) AS base_ns,
    whole_ns(coalesce(new_ns, absent)) AS new_ns,
    whole_ns(change_ns) AS change_ns,
    100 * changed.change_ns / nullif(changed.base_ns, 0) AS change_percent,
    whole_ns(sqrt(base_variance)) AS base_spread_ns,
    whole_ns(sqrt(new_variance)) AS new_spread_ns,
    CAST(coalesce(base_count, absent) AS BIGINT) AS base_count,
    CAST(coalesce(new_count, absent) AS BIGINT) AS new_count,
    whole_ns(coalesce(base_total_ns, absent)) AS base_total_ns,
    whole_ns(coalesce(new_total_ns, absent)) AS new_total_ns,
    base_min_ns,
    new_min_ns,
    base_max_ns,
    new_max_ns
FROM changed
WHERE section <> 'figure' OR position IS NOT NULL OR greatest(changed.base_ns, changed.new_ns) > 0
