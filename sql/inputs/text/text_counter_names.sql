-- One row per device and counter column of the kernel table.
-- version: 1
-- grain: device_id, position
-- into: rec_counter_names
SELECT
    d.device_id,
    c.position,
    CASE
        WHEN c.title = 'aiv_time(us)' THEN 'aiv_total_time'
        WHEN c.title <> 'aicore_time(us)' THEN split_part(c.title, '(', 1)
        -- Only chips with separate cube and vector cores prefix their counters with aic_.
        WHEN EXISTS (SELECT 1 FROM src_csv_counters AS o WHERE starts_with(o.title, 'aic_')) THEN 'aic_total_time'
        ELSE 'total_time'
    END AS name
FROM src_csv_counters AS c
CROSS JOIN (SELECT DISTINCT device_id FROM text_executions) AS d
