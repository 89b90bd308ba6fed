-- One row per AI CPU task as the task scheduler saw it.
-- version: 1
-- grain: none
-- inline: true
SELECT
    a.device_id,
    a.stream_id,
    a.task_id,
    a.batch_id,
    ms_instant(a.sys_start, c.wall_offset_ns) AS start_ns,
    ms_instant(a.sys_end, c.wall_offset_ns) AS end_ns
FROM src_aicpu_from_ts AS a
CROSS JOIN src_capture AS c
