-- One row per operator that the AI CPU reported. The report has no name and no batch id.
-- version: 1
-- grain: device_id, position
-- inline: true
SELECT
    a.device_id,
    a.row_id AS position,  -- stored order
    a.stream_id,
    a.task_id,
    ms_instant(a.sys_start, c.wall_offset_ns) AS start_ns,
    ms_instant(a.sys_end, c.wall_offset_ns) AS end_ns,
    a.sys_start AS start_ms,  -- as stored, on the monotonic clock
    a.sys_end * 1e3 * 1e3 AS probe,  -- the end in monotonic ns, in the vendor's order of operations: the last bit can decide a match
    a.compute_time * 1e6 AS compute,  -- this column and those below are in ns
    a.memcpy_time * 1e6 AS memcpy,
    a.task_time * 1e6 AS task,
    a.dispatch_time * 1e6 AS dispatch,
    a.total_time * 1e6 AS total
FROM src_aicpu_data AS a
CROSS JOIN src_capture AS c
