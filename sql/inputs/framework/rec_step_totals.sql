-- One row per step in the framework's own step table (step_trace_time.csv, analysis.db).
-- It stands in for the kernels where the capture has none.
-- version: 1
-- grain: device_id, step_id
WITH totals AS (
    SELECT * FROM src_report_steps
    UNION ALL BY NAME
    SELECT * FROM src_step_table
)

SELECT
    own_device(t.device_id, d.device_id, d.is_alone) AS device_id,
    coalesce(step_number(t.step), 1) AS step_id,
    thousandths(sum(t.computing)) AS computing_ns,
    thousandths(sum(t.communication)) AS communication_ns,
    thousandths(sum(t.uncovered)) AS uncovered_ns,
    thousandths(sum(t.free)) AS free_ns,
    thousandths(sum(t.bubble)) AS bubble_ns,
    thousandths(min(t.preparing)) AS preparing_ns
FROM totals AS t
CROSS JOIN default_device AS d
GROUP BY ALL
