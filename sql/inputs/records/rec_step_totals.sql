-- One row per step in the framework's own step table (step_trace_time.csv, analysis.db).
-- It stands in for the kernels where the capture has none.
-- version: 1
-- grain: device_id, step_id
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS step_id,
    NULL::BIGINT AS computing_ns,
    NULL::BIGINT AS communication_ns,
    NULL::BIGINT AS uncovered_ns,
    NULL::BIGINT AS free_ns,
    NULL::BIGINT AS bubble_ns,
    NULL::BIGINT AS preparing_ns
WHERE FALSE
