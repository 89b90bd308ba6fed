-- One row per kernel that both the table and the trace have. At level 0 the table gives only its name and start.
-- version: 1
-- grain: table_row
WITH listed AS (
    SELECT
        row_id,
        name,
        start_ns,
        row_number() OVER (PARTITION BY start_ns, name ORDER BY device_id, stream_id, duration, row_id) AS twin
    FROM text_table_rows
    WHERE NOT is_comm_op
),

drawn AS (
    SELECT
        row_id,
        name,
        start_ns,
        row_number() OVER (PARTITION BY start_ns, name ORDER BY device_id, stream_id, duration, row_id) AS twin
    FROM text_trace_tasks
),

same_start AS (
    SELECT
        k.row_id AS table_row,
        t.row_id AS trace_row,
        name,
        start_ns
    FROM listed AS k
    FULL JOIN drawn AS t USING (start_ns, name, twin)
),

-- A program that re-saved the trace may have rounded its times to doubles.
left_over AS (
    SELECT
        *,
        lead(coalesce(trace_row, -table_row)) OVER by_time AS next_row,
        lead(start_ns) OVER by_time - start_ns AS ahead_ns,
        start_ns - lag(start_ns) OVER by_time AS behind_ns
    FROM same_start
    WHERE table_row IS NULL OR trace_row IS NULL
    WINDOW by_time AS (PARTITION BY name ORDER BY start_ns, table_row, trace_row)
)

SELECT
    table_row,
    trace_row
FROM same_start
WHERE table_row IS NOT NULL AND trace_row IS NOT NULL
UNION ALL
SELECT
    coalesce(table_row, -next_row) AS table_row,
    coalesce(trace_row, next_row) AS trace_row
FROM left_over
WHERE ahead_ns <= 500 AND coalesce(behind_ns > 500, TRUE) AND (table_row IS NULL) = (next_row < 0)
