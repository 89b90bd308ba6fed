-- One row per device and position in rec_counters.counters.
-- version: 1
-- grain: device_id, position
SELECT
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS position,   -- from 1
    NULL::VARCHAR AS name       -- as MetricSummary has it, without a unit: aic_total_time, vec_exe_ratio, ...
WHERE FALSE
