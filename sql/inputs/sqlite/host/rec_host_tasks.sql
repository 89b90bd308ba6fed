-- One row per launched task and context, whether it ran or not.
-- version: 1
-- grain: row_id, context_id
-- inline: true
WITH contexts AS (
    SELECT
        * EXCLUDE (context_ids),
        context_ids AS context
    FROM src_host_task
    WHERE context_ids IS NULL OR NOT contains(context_ids, ',')
    UNION ALL
    -- The script engine stores all contexts of a task as one list.
    SELECT
        * EXCLUDE (context_ids),
        unnest(list_distinct(string_split(context_ids, ','))) AS context
    FROM src_host_task
    WHERE contains(context_ids, ',')
)

SELECT
    h.row_id,
    h.device_id,
    h.stream_id,
    h.task_id,
    h.batch_id,
    CASE WHEN h.context = '-1' THEN no_id() ELSE try_cast(h.context AS BIGINT) END AS context_id,
    h.model_id,
    h.request_id,
    h.connection_id,
    tick_instant(nullif(h.timestamp, 0), c.host_mhz, c.host_anchor_tick, c.host_anchor_ns) AS launch_ns,
    h.task_type,
    h.kernel_name
FROM contexts AS h
CROSS JOIN src_capture AS c
WHERE h.device_id IN (SELECT d.device_id FROM src_devices AS d)
