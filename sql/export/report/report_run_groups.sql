-- One row per device, detailed step, card and limiting pipe. The other steps share the step NULL.
-- This is the report's one pass over all kernels.
-- version: 1
-- grain: device, step_id, card_key, bound_pipe
SELECT
    k.device,
    s.step AS step_id,
    k.card_key,
    k.bound_pipe,
    any_value(k.type) AS type,
    min(k.task_uid, 32) AS first_tasks,
    list(k.duration_ns) AS durations,
    count(*) AS count,
    sum(k.duration_ns) AS total_ns,
    sum(k.bound_ratio * k.duration_ns) AS busy_ns,
    sum(k.peak_share * k.duration_ns) AS peak_ns
FROM report_runs AS k
LEFT JOIN report_steps AS s ON k.step_id = s.step AND s.is_detailed
GROUP BY k.device, s.step, k.card_key, k.bound_pipe
