-- One row per series and AI CPU task that one of its records could have ended in. Times are monotonic ns, as doubles.
-- version: 1
-- grain: key, number
-- scope: private
WITH runs AS (
    SELECT
        k.key,
        t.task_uid,
        t.batch_id,
        t.start_ns - c.wall_offset_ns + coalesce(t.start_frac, 0) AS opens,
        t.duration
    FROM aicpu_keys AS k
    INNER JOIN rec_tasks AS t USING (device_id, stream_id, task_id)
    LEFT JOIN cut_tasks AS x USING (task_uid)
    CROSS JOIN src_capture AS c
    WHERE t.host_type = 'KERNEL_AICPU' AND is_timed(t.start_ns, t.duration) AND (NOT k.is_cut OR NOT x.is_foreign)
)

SELECT
    key,
    row_number() OVER by_start AS number,
    task_uid,
    batch_id,
    opens,
    opens + duration AS closes,
    coalesce(
        opens + duration > max(opens + duration) OVER (by_start ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), TRUE
    ) AS outlasts_earlier
FROM runs
WINDOW by_start AS (PARTITION BY key ORDER BY opens, task_uid)
