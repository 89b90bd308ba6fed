-- One row per task id on chips whose device log carries no usable stream. There, task ids are unique on the device.
-- version: 1
-- grain: device_id, task_id
SELECT
    h.device_id,
    h.task_id,
    min(h.stream_id) AS stream_id
FROM sqlite_host_tasks AS h
INNER JOIN src_devices AS d USING (device_id)
WHERE d.chip_id IN (15, 16) AND d.tasks_source = 'derived'
GROUP BY h.device_id, h.task_id
