-- One row per device that did anything: from its first piece of work to its last.
-- version: 1
-- grain: device_id
-- scope: private
WITH work AS (
    SELECT * FROM computing_stretches
    UNION ALL
    SELECT * FROM communication_stretches
    UNION ALL
    SELECT
        device_id,
        start_ns,
        end_ns
    FROM tasks
    WHERE NOT is_warmup AND widens_span(host_task_type)
)

SELECT
    device_id,
    coalesce(any_value(d.span_start_ns), min(w.start_ns)) AS start_ns,
    coalesce(any_value(d.span_end_ns), max(w.end_ns)) AS end_ns
FROM work AS w
LEFT JOIN rec_devices AS d USING (device_id)
GROUP BY device_id
