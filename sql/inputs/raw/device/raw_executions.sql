-- One row per execution in the device log: a begin whose next record of the same key, in time order, is an end.
-- version: 1
-- grain: device_id, row_id
WITH edges AS (
    SELECT
        device_id,
        l.row_id,
        packed_stream(l.s, l.t, l.task_type, d.is_wide) AS stream_id,
        packed_task(l.s, l.t, l.task_type, d.is_wide) AS task_id,
        CASE WHEN l.function >= 34 THEN l.context_id END AS context_id,
        l.function % 2 = 1 AS is_end,
        l.tick,
        if(l.function >= 34, l.subtask_type, CAST(l.task_type AS VARCHAR)) AS task_type
    FROM src_raw_log AS l
    INNER JOIN raw_devices AS d USING (device_id)
),

paired AS (
    SELECT
        *,
        lead(CASE WHEN is_end THEN tick END) OVER (
            PARTITION BY device_id, stream_id, task_id, context_id ORDER BY tick, is_end
        ) AS end_tick
    FROM edges
)

SELECT
    device_id,
    p.row_id,
    p.stream_id,
    p.task_id,
    p.context_id,
    p.task_type,
    device_ns(p.tick, d.tick_mhz, d.anchor_tick, d.anchor_mono) AS start_time,
    device_ns(p.end_tick, d.tick_mhz, d.anchor_tick, d.anchor_mono) AS end_time
FROM paired AS p
INNER JOIN raw_devices AS d USING (device_id)
WHERE NOT p.is_end AND p.tick > 0 AND p.end_tick IS NOT NULL
