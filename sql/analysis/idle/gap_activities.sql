-- One row per gap that the host may have caused and thing that the host did in it. No nanosecond is in two rows.
-- version: 1
-- grain: device_id, start_ns, activity
-- scope: private
WITH gaps AS (
    SELECT
        device_id,
        start_ns,
        end_ns,
        row_number() OVER (ORDER BY device_id, start_ns) AS number
    FROM gap_causes
    WHERE cause IN ('host_wait', 'unexplained')
),

-- Helper threads, which pin memory or watch events, do not hold up a launch.
threads AS (
    SELECT DISTINCT
        device_id,
        unnest([thread_id, issue_thread_id]) AS thread_id
    FROM (SELECT DISTINCT device_id, thread_id, issue_thread_id FROM work_launches) AS seen
),

-- Without the aggregate, DuckDB moves the filter on priority below the grouping and matches a name once per call.
names AS (
    SELECT
        level,
        name,
        list_position(activities(), call_activity(min(level), name)) AS priority
    FROM api_calls
    GROUP BY level, name
),

doings AS (
    SELECT
        c.call_uid,
        c.thread_id,
        c.start_ns,
        c.end_ns,
        n.priority
    FROM api_calls AS c
    INNER JOIN names AS n ON c.level = n.level AND c.name = n.name
    WHERE n.priority IS NOT NULL AND c.level <> 'gc'
    UNION ALL
    SELECT
        call_uid,
        thread_id,
        start_ns,
        end_ns,
        list_position(activities(), 'operator') AS priority
    FROM framework_calls
    WHERE role <> 'range' AND NOT is_inside_operator
),

calls AS (
    SELECT
        t.device_id,
        c.call_uid,
        c.start_ns,
        c.end_ns,
        c.priority
    FROM doings AS c
    INNER JOIN threads AS t USING (thread_id)
    UNION ALL
    -- A collection on any thread stops all of Python.
    SELECT
        d.device_id,
        c.call_uid,
        c.start_ns,
        c.end_ns,
        list_position(activities(), 'gc') AS priority
    FROM api_calls AS c
    CROSS JOIN (SELECT DISTINCT device_id FROM threads) AS d
    WHERE c.level = 'gc'
),

-- The gaps that a call touches are consecutive, and few calls are open at once, so listing the pairs is linear.
touching AS (
    SELECT
        c.*,
        g.number AS last_number
    FROM calls AS c
    ASOF INNER JOIN gaps AS g ON c.device_id = g.device_id AND c.end_ns > g.start_ns
    WHERE c.start_ns < g.end_ns AND c.start_ns < c.end_ns
),

pairs AS (
    SELECT
        c.*,
        unnest(generate_series(g.number, c.last_number)) AS number
    FROM touching AS c
    ASOF INNER JOIN gaps AS g ON c.device_id = g.device_id AND c.start_ns < g.end_ns
),

-- A piece counts towards its own activity and all weaker ones; each activity keeps what the stronger ones leave.
pieces AS (
    SELECT
        p.number,
        p.call_uid,
        p.priority,
        p.start_ns AS call_start_ns,
        greatest(p.start_ns, g.start_ns) AS start_ns,
        least(p.end_ns, g.end_ns) AS end_ns,
        unnest(generate_series(p.priority, len(activities()))) AS up_to
    FROM pairs AS p
    INNER JOIN gaps AS g USING (number)
),

swept AS (
    SELECT
        *,
        max(end_ns) OVER (
            PARTITION BY number, up_to ORDER BY start_ns ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS reach_ns
    FROM pieces
),

covered AS (
    SELECT
        number,
        up_to,
        CAST(sum(greatest(end_ns - greatest(start_ns, reach_ns), 0)) AS BIGINT) AS covered_ns,
        arg_min(call_uid, (start_ns - end_ns, call_start_ns, call_uid)) FILTER (priority = up_to) AS call_uid
    FROM swept
    GROUP BY number, up_to
)

SELECT
    g.device_id,
    g.start_ns,
    list_extract(activities(), c.up_to) AS activity,
    c.covered_ns - coalesce(s.covered_ns, 0) AS duration_ns,
    c.call_uid
FROM covered AS c
INNER JOIN gaps AS g ON c.number = g.number
LEFT JOIN covered AS s ON c.number = s.number AND c.up_to - 1 = s.up_to
WHERE c.covered_ns > coalesce(s.covered_ns, 0)
