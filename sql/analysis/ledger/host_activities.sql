-- One row per device and host call that can keep it waiting, with what the host does in that call.
-- version: 1
-- grain: device_id, call_uid
-- scope: private
-- inline: true
-- Helper threads, which pin memory or watch events, do not hold up a launch.
WITH launching_threads AS (
    SELECT
        device_id,
        unnest([thread_id, issue_thread_id]) AS thread_id
    FROM (SELECT DISTINCT device_id, thread_id, issue_thread_id FROM work_launches) AS seen
    UNION
    SELECT
        device_id,
        thread_id
    FROM graph_launches
),

names AS MATERIALIZED (
    SELECT
        level,
        name,
        -- Without the aggregate, DuckDB moves the filter on activity below the grouping and matches a name once per call.
        call_activity(min(level), name) AS activity
    FROM api_calls
    GROUP BY level, name
),

calls AS (
    SELECT
        c.call_uid,
        c.level,
        c.thread_id,
        c.start_ns,
        c.end_ns,
        n.activity
    FROM api_calls AS c
    INNER JOIN names AS n ON c.level = n.level AND c.name = n.name
    WHERE n.activity IS NOT NULL
    UNION ALL
    SELECT
        call_uid,
        level,
        thread_id,
        start_ns,
        end_ns,
        'operator' AS activity
    FROM framework_calls
    ANTI JOIN (SELECT * FROM names WHERE activity IS NOT NULL) AS n USING (level, name)
    WHERE role <> 'range' AND NOT is_inside_operator
)

SELECT
    t.device_id,
    c.* EXCLUDE (thread_id)
FROM calls AS c
INNER JOIN launching_threads AS t ON c.thread_id = t.thread_id
WHERE c.level <> 'gc'
UNION ALL
-- A collection on any thread stops all of Python.
SELECT
    d.device_id,
    c.call_uid,
    c.level,
    c.start_ns,
    c.end_ns,
    'gc' AS activity
FROM api_calls AS c
CROSS JOIN (SELECT DISTINCT device_id FROM launching_threads) AS d
WHERE c.level = 'gc'
