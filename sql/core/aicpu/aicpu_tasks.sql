-- One row per task that ran on the AI CPU. It opens and closes on the monotonic clock of the AI CPU's records, in ns.
-- version: 1
-- grain: task_uid
-- scope: private
SELECT
    t.task_uid,
    device_id,
    stream_id,
    task_id,
    batch_id,
    n.name,
    t.start_ns - c.wall_offset_ns + coalesce(t.start_frac, 0) AS opens,
    opens + t.duration AS closes
FROM rec_tasks AS t
CROSS JOIN src_capture AS c
LEFT JOIN rec_aicpu_names AS n USING (device_id, stream_id, task_id, batch_id)
WHERE t.host_type = 'KERNEL_AICPU' AND is_timed(t.start_ns, t.duration) AND stream_id + task_id IS NOT NULL
