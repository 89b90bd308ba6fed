-- One row per device and counter column of MetricSummary.
-- version: 1
-- grain: device_id, position
-- into: rec_counter_names
-- inline: true
SELECT
    device_id,
    position,
    name
FROM src_metric_names
