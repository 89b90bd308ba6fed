-- One row per kernel that both the table and the trace have. At level 0 the table gives only its name and start.
-- version: 1
-- grain: table_row
-- Rows of the table get negative ids here, and rows of the trace positive ones.
WITH sides AS (
    SELECT -row_id AS row_id, device_id, stream_id, name, start_ns, duration FROM text_table_rows WHERE NOT is_comm_op
    UNION ALL
    SELECT row_id, device_id, stream_id, name, start_ns, duration FROM text_trace_tasks
),

numbered_sides AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY start_ns, name, row_id > 0 ORDER BY device_id, stream_id, duration, abs(row_id)) AS twin
    FROM sides
),

same_start AS (
    SELECT
        name,
        start_ns,
        min(duration) AS duration,
        min(row_id) AS table_row,
        max(row_id) AS trace_row
    FROM numbered_sides
    GROUP BY name, start_ns, twin, CASE WHEN start_ns IS NULL THEN row_id END
),

-- A program that saved either file again may have rounded its times.
neighbours AS (
    SELECT
        name,
        start_ns,
        duration,
        table_row AS row_id,
        CASE
            WHEN lead(start_ns) OVER by_time - start_ns <= 1000 AND coalesce(start_ns - lag(start_ns) OVER by_time > 1000, TRUE)
                THEN lead(table_row) OVER by_time
        END AS next_row
    FROM same_start
    WHERE table_row = trace_row
    WINDOW by_time AS (PARTITION BY name ORDER BY start_ns, table_row)
),

near_start AS (
    SELECT
        least(row_id, next_row) AS table_row,
        greatest(row_id, next_row) AS trace_row
    FROM neighbours
    WHERE (row_id > 0) <> (next_row > 0)
),

-- If starts are lost, pair the k-th shortest kernel of a name on each side, provided that their durations agree.
by_duration AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY name, row_id > 0 ORDER BY round(duration), start_ns, abs(row_id)) AS place
    FROM neighbours
    WHERE row_id NOT IN (SELECT unnest([p.table_row, p.trace_row]) FROM near_start AS p)
),

pairs AS (
    SELECT
        table_row,
        trace_row
    FROM same_start
    WHERE table_row <> trace_row
    UNION ALL
    SELECT * FROM near_start
    UNION ALL
    SELECT
        min(row_id) AS table_row,
        max(row_id) AS trace_row
    FROM by_duration
    GROUP BY name, place
    HAVING count(*) = 2 AND max(duration) - min(duration) <= 1 AND count(start_ns) < 2
)

SELECT
    -table_row AS table_row,
    trace_row
FROM pairs
