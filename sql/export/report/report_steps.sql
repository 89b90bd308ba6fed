-- One row per step that the report lists. The first by priority is the typical one. Where there are too many, the slowest
-- of each run of steps stands for it. Kernels and calls are kept for the detailed ones, and a timeline for those drawn.
-- version: 2
-- grain: step
WITH means AS (
    SELECT
        o.step_id AS step,
        mode(s.kind ORDER BY s.kind) AS kind,
        max(s.tokens) AS tokens,
        avg(s.replayed_share) AS replayed_share,
        avg(o.e2e_ns) AS e2e_ns,
        sum(o.kernel_count * d.is_detailed) AS kernels,
        o.step_id IN (SELECT r.step_id FROM replayed_steps AS r WHERE r.weight > 0) AS has_path,
        o.step_id IN (SELECT g.stall_step_id FROM stragglers AS g WHERE g.reason = 'stall') AS has_stall
    FROM step_overall AS o
    INNER JOIN report_devices AS d USING (capture_id, device_id)
    LEFT JOIN steps AS s USING (capture_id, device_id, step_id)
    WHERE o.e2e_ns > 0
    GROUP BY o.step_id
),

middles AS (
    SELECT
        *,
        count(*) OVER () AS all_rows,
        median(e2e_ns) OVER () AS median_ns,
        quantile_disc(e2e_ns, 0.5) OVER () AS middle_ns,
        e2e_ns = quantile_disc(e2e_ns, 0.5) OVER (PARTITION BY kind) AS is_usual_of_kind,
        e2e_ns = max(e2e_ns) OVER () AS is_slowest,
        ntile(400) OVER (ORDER BY step) AS run
    FROM means
),

typical AS (
    SELECT
        *,
        row_number() OVER (ORDER BY has_path DESC, abs(e2e_ns - middle_ns) ASC, step ASC) = 1 AS is_typical
    FROM middles
),

ranked AS (
    SELECT
        *,
        row_number() OVER (
            ORDER BY is_typical DESC, has_stall DESC, is_slowest DESC, is_usual_of_kind DESC, has_path DESC, step ASC
        ) AS priority
    FROM typical
)

SELECT
    step,
    kind,
    tokens,
    replayed_share,
    is_typical,
    priority <= 8 AS is_detailed,
    is_typical OR (is_detailed AND coalesce(sum(kernels) OVER (ORDER BY priority) <= 15000, FALSE)) AS is_drawn,
    all_rows,
    median_ns
FROM ranked
QUALIFY is_detailed OR row_number() OVER (PARTITION BY run ORDER BY e2e_ns DESC, step ASC) = 1
