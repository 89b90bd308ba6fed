-- One row per task, by device and start. A mixed kernel is shown by its sub-task, an FFTS+ task not at all.
-- version: 1
-- grain: none
-- inline: true
WITH hidden AS (
    SELECT task_uid
    FROM export_tasks
    WHERE is_wrapper OR context_id <> no_id()
    WINDOW same_task AS (PARTITION BY device_id, stream_id, task_id, batch_id)
    QUALIFY
        count(*) OVER same_task > 1
        AND coalesce(max(known_id(context_id)) OVER same_task, -1) NOT IN (-1, CASE WHEN context_id = 0 THEN 0 ELSE -1 END)
),

-- Most tasks have no binary. They are left out of the join, and known by the capture having such names at all.
binaries AS (
    SELECT
        device_id,
        stream_id,
        task_id,
        batch_id,
        context_id,
        arg_max(kernel_name, row_id) AS kernel_name
    FROM rec_host_tasks
    WHERE kernel_name <> 'N/A'
    GROUP BY ALL
),

shown AS (
    SELECT
        t.device_id,
        CASE
            WHEN b.kernel_name <> '' THEN b.kernel_name
            WHEN b.kernel_name = '' OR (t.host_type = 'UNKNOWN' AND NOT t.is_foreign) THEN t.name
            WHEN (SELECT count(h.kernel_name) = 0 FROM rec_host_tasks AS h) THEN t.name
        END AS name,
        shown_type(t.core_type, t.host_type, t.device_type) AS task_type,
        t.stream_id,
        t.task_id,
        t.start_ns,
        whole_ns(t.duration) AS duration_ns,
        whole_ns(coalesce(t.start_frac, 0) + t.duration) AS stop_after_ns
    FROM export_tasks AS t
    ANTI JOIN hidden USING (task_uid)
    LEFT JOIN binaries AS b USING (device_id, stream_id, task_id, batch_id, context_id)
    LEFT JOIN rec_devices AS d USING (device_id)
    WHERE reaches(t.start_ns, t.duration, d.begin_ns)
    ORDER BY t.task_uid
)

SELECT
    device_id AS "Device_id",
    csv_text(name) AS kernel_name,
    csv_text(task_type) AS kernel_type,
    csv_plain(stream_id) AS stream_id,
    csv_plain(task_id) AS task_id,
    csv_us(duration_ns) AS "task_time(us)",
    csv_instant(start_ns) AS "task_start(us)",
    csv_instant(start_ns + stop_after_ns) AS "task_stop(us)"
FROM shown
