-- One row per execution in the device log: a begin whose next record of the same key, in time order, is an end.
-- version: 1
-- grain: device_id, row_id
-- The key is packed into one number, and so is the time with its side: that sorts three times as fast as partitions do.
WITH edges AS (
    SELECT
        l.row_id,
        (d.position << 48) + (packed_stream(l.s, l.t, l.task_type, d.is_wide) << 33)
        + (packed_task(l.s, l.t, l.task_type, d.is_wide) << 17) + if(l.function >= 34, l.context_id, 65536) AS task_key,
        2 * l.tick + (l.function & 1) AS edge,
        CAST(if(l.function >= 34, l.subtask_type, l.task_type) AS UTINYINT) AS task_type
    FROM src_raw_log AS l
    INNER JOIN raw_devices AS d USING (device_id)
    WHERE l.tick > 0
),

paired AS (
    SELECT
        *,
        lead(task_key) OVER by_key = task_key AS is_continued,
        lead(edge) OVER by_key AS next_edge
    FROM edges
    WINDOW by_key AS (ORDER BY task_key, edge)
)

SELECT
    d.device_id,
    p.row_id,
    (p.task_key >> 33) & 32767 AS stream_id,
    (p.task_key >> 17) & 65535 AS task_id,
    nullif(p.task_key & 131071, 65536) AS context_id,
    CAST(p.task_type AS BIGINT) AS task_type,
    device_ns(p.edge >> 1, d.tick_mhz, d.anchor_tick, d.anchor_mono) AS start_time,
    device_ns(p.next_edge >> 1, d.tick_mhz, d.anchor_tick, d.anchor_mono) AS end_time
FROM paired AS p
INNER JOIN raw_devices AS d ON p.task_key >> 48 = d.position
WHERE p.is_continued AND (p.edge & 1) = 0 AND (p.next_edge & 1) = 1
