-- One row per process of the trace, with the device that it shows if it shows one.
-- version: 1
-- grain: pid
SELECT
    p.pid,
    CASE
        WHEN d.is_alone AND count(DISTINCT p.task_device) OVER () <= 1 THEN d.device_id
        ELSE coalesce(p.labelled_device, packed_device(p.pid), d.device_id)
    END AS device_id
FROM text_processes AS p
CROSS JOIN default_device AS d
