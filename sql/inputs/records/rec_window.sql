-- One row: the time in which a record of the capture can lie. One outside it has a damaged time.
-- version: 1
-- grain: none
WITH starts AS (
    SELECT instant(e.start_time, c.wall_offset_ns) AS start_ns FROM sqlite_executions AS e CROSS JOIN src_capture AS c
    UNION ALL
    SELECT start_ns FROM src_db_tasks
    UNION ALL
    SELECT ts_ns FROM src_trace
    UNION ALL
    SELECT start_ns FROM src_csv_kernels
    UNION ALL
    SELECT report_instant(start_timestamp) FROM src_report_times
),

collection AS (
    SELECT
        max(begin_ns) - threshold('window_margin_ns') AS first_ns,
        max(end_ns) + threshold('window_margin_ns') AS last_ns,
        30 * 86400e9 AS month_ns
    FROM src_capture
),

-- The metadata is believed only if nearly all work agrees with it. Otherwise the limit is a month around most of the work.
bounds AS (
    SELECT
        avg(CAST(s.start_ns >= c.first_ns AS INTEGER)) >= 0.9 AS has_first,
        avg(CAST(s.start_ns <= c.last_ns AS INTEGER)) >= 0.9 AS has_last,
        mode(CAST(floor(s.start_ns / c.month_ns) AS INTEGER)) AS busiest_month
    FROM starts AS s
    CROSS JOIN collection AS c
    WHERE s.start_ns > 0
)

SELECT
    coalesce(if(b.has_first, c.first_ns, (b.busiest_month - 1) * c.month_ns), 0) AS first_ns,
    coalesce(if(b.has_last, c.last_ns, (b.busiest_month + 2) * c.month_ns), 4.6e18) AS last_ns
FROM bounds AS b
CROSS JOIN collection AS c
