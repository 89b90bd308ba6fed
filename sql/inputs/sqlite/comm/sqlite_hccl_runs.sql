-- One row per execution of a task in HCCLTask, with its call: the first call on the same thread that ends at or after the
-- task's launch. Only ids and times are carried, to keep the sorts narrow.
-- version: 1
-- grain: device_id, position
WITH calls AS (
    SELECT
        row_id,
        device_id,
        -- Old tables do not say which thread launched a task.
        CASE WHEN EXISTS (SELECT 1 FROM src_hccl_task AS h WHERE h.thread_id IS NOT NULL) THEN o.thread_id END AS thread,
        begin_tick,
        end_tick
    FROM src_hccl_op AS o
),

outer_calls AS (
    SELECT *
    FROM calls
    QUALIFY coalesce(end_tick > max(end_tick) OVER (
        PARTITION BY device_id, thread ORDER BY begin_tick, row_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ), TRUE)
),

launches AS (
    SELECT
        t.row_id,
        t.device_id,
        t.stream_id,
        t.task_id,
        t.batch_id,
        t.context_id,
        t.timestamp,
        o.row_id AS op_row_id,
        coalesce(t.timestamp < o.begin_tick, TRUE) AS is_stray
    FROM src_hccl_task AS t
    ASOF LEFT JOIN outer_calls AS o
        ON t.device_id = o.device_id AND coalesce(t.thread_id, -1) = coalesce(o.thread, -1) AND t.timestamp <= o.end_tick
    WHERE t.device_id IN (SELECT d.device_id FROM src_devices AS d WHERE d.comm_source = 'derived')
)

SELECT
    device_id,
    row_number() OVER (PARTITION BY device_id ORDER BY l.timestamp, t.start_ns, t.start_frac, l.row_id) AS position,
    l.row_id AS task_row_id,
    l.op_row_id,
    l.is_stray,
    row_number() OVER (
        PARTITION BY device_id, stream_id, task_id, batch_id, context_id
        ORDER BY l.op_row_id IS NULL, l.timestamp, t.task_uid, l.row_id
    ) AS run,
    t.start_ns,
    t.start_frac,
    t.duration
FROM launches AS l
INNER JOIN rec_tasks AS t USING (device_id, stream_id, task_id, batch_id, context_id)
