-- One row per card, detailed device and detailed step. A NULL device is the sum of them, and a NULL step the whole capture.
-- version: 1
-- grain: card, device, step
WITH by_pipe AS (
    SELECT
        c.card,
        g.device,
        g.step_id AS step,
        g.bound_pipe,
        flatten(list(g.durations)) AS durations,
        sum(g.total_ns) AS pipe_ns,
        sum(g.busy_ns) AS busy_ns,
        sum(g.peak_ns) AS peak_ns
    FROM report_run_groups AS g
    INNER JOIN report_card_ids AS c ON g.card_key = c.card_key
    GROUP BY c.card, g.bound_pipe, CUBE(g.device, g.step_id)
    HAVING g.step_id IS NOT NULL OR grouping(g.step_id) = 1
),

by_card AS (
    SELECT
        card,
        device,
        step,
        flatten(list(durations)) AS all_durations,
        CAST(sum(pipe_ns) AS BIGINT) AS total_ns,
        arg_max(bound_pipe, (pipe_ns, bound_pipe)) AS pipe,
        arg_max(busy_ns / nullif(pipe_ns, 0), (pipe_ns, bound_pipe)) AS busy_share,
        sum(peak_ns) / nullif(sum(pipe_ns), 0) AS peak_share
    FROM by_pipe
    GROUP BY card, device, step
)

SELECT
    * EXCLUDE (all_durations),
    len(all_durations) AS count,
    list_min(all_durations) AS min_ns,
    CAST(list_median(all_durations) AS BIGINT) AS median_ns,
    CAST(list_aggregate(all_durations, 'quantile_cont', 0.95) AS BIGINT) AS p95_ns,
    list_max(all_durations) AS max_ns
FROM by_card
