-- One row per mark of a call's first or last task on its main stream, with that task.
-- version: 1
-- grain: device_id, row_id
WITH marks AS (
    SELECT
        m.*,
        no_id() AS context_id,
        coalesce(f.kfc_batch, 0) AS kfc_batch
    FROM src_kfc_marks AS m
    ASOF LEFT JOIN (SELECT * FROM kfc_batches(src_kfc_flip)) AS f
        ON m.device_id = f.device_id AND m.stream_id = f.stream_id AND m.timestamp >= f.timestamp
    WHERE m.type IN (0, 1)
)

SELECT
    device_id,
    m.row_id,
    m.aicpu_stream_id,
    m.timestamp + c.wall_offset_ns AS marked_ns,
    m.type = 0 AS is_first,
    max(r.position) AS position,
    max(r.start_ns) AS start_ns,
    max(r.end_ns) AS end_ns
FROM marks AS m
INNER JOIN sqlite_kfc_runs AS r USING (device_id, stream_id, task_id, context_id, kfc_batch)
CROSS JOIN src_capture AS c
WHERE r.start_ns IS NOT NULL
GROUP BY ALL
