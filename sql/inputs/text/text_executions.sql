-- One row per execution that the trace or the kernel table has, with its place in the capture.
-- version: 1
-- grain: task_uid
WITH table_kernels AS (
    SELECT
        k.*,
        p.trace_row
    FROM text_table_rows AS k
    LEFT JOIN text_kernel_pairs AS p ON k.row_id = p.table_row
    WHERE NOT k.is_comm_op
),

executions AS (
    SELECT
        k.row_id AS table_row,
        t.row_id AS trace_row,
        coalesce(t.device_id, k.device_id) AS device_id,
        coalesce(t.stream_id, k.stream_id) AS stream_id,
        coalesce(t.task_id, k.task_id) AS task_id,
        t.batch_id,
        coalesce(t.context_id, k.context_id, no_id()) AS context_id,
        coalesce(t.model_id, k.model_id) AS model_id,
        t.connection_id,
        -- The table's times are exact unless they were found to be rounded.
        CASE
            WHEN EXISTS (SELECT 1 FROM src_notes WHERE code = 'times_rounded') THEN coalesce(t.start_ns, k.start_ns)
            ELSE coalesce(k.start_ns, t.start_ns)
        END AS start_ns,
        coalesce(k.duration, t.duration) AS duration,
        abs(k.duration - t.duration) AS disagreement,
        k.row_id IS NOT NULL OR t.is_kernel AS is_kernel,
        CASE
            WHEN starts_with(t.task_type, 'KERNEL_') THEN t.task_type
            WHEN k.row_id IS NULL AND NOT t.is_kernel AND NOT is_device_type(t.name) THEN t.name
            ELSE 'UNKNOWN'
        END AS host_type,
        t.task_type AS device_type
    FROM table_kernels AS k
    FULL JOIN text_trace_tasks AS t ON k.trace_row = t.row_id
)

SELECT
    row_number() OVER (
        ORDER BY m.device_id, m.start_ns, m.stream_id, m.task_id, m.context_id, m.table_row, m.trace_row
    ) AS task_uid,
    m.*,
    stated_end(m.start_ns, m.duration, s.end_ns) AS stated_end_ns
FROM executions AS m
ASOF LEFT JOIN (SELECT * FROM text_overlap_slices WHERE name = 'Computing') AS s
    ON m.device_id = s.device_id AND m.start_ns >= s.start_ns
