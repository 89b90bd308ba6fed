-- One row per device and host call that can keep it waiting, with what the host does in that call.
-- version: 1
-- grain: none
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
        c.name,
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
        name,
        thread_id,
        start_ns,
        end_ns,
        'operator' AS activity
    FROM framework_calls
    ANTI JOIN (SELECT * FROM names WHERE activity IS NOT NULL) AS n USING (level, name)
    WHERE role <> 'range' AND NOT is_inside_operator
),

-- If every operator of a thread that feeds many devices counted for each of them, the ledger would grow with their product.
shared_threads AS (
    SELECT thread_id FROM launching_threads
    GROUP BY thread_id
    HAVING count(*) > threshold('shared_thread_devices')
),

turns AS MATERIALIZED (
    SELECT
        *,
        lag(at_ns) OVER (PARTITION BY thread_id ORDER BY at_ns, device_id) AS previous_ns,
        coalesce(
            lag(at_ns) OVER (PARTITION BY thread_id, device_id ORDER BY at_ns), min(at_ns) OVER (PARTITION BY thread_id)
        ) AS previous_own_ns
    FROM (
        SELECT device_id, thread_id, launch_ns AS at_ns FROM work_launches
        SEMI JOIN shared_threads USING (thread_id)
        UNION
        SELECT w.device_id, w.issue_thread_id AS thread_id, w.issue_ns AS at_ns FROM work_launches AS w
        SEMI JOIN shared_threads AS s ON w.issue_thread_id = s.thread_id AND w.issue_thread_id <> w.thread_id
    ) AS launches
),

own_calls AS NOT MATERIALIZED (
    SELECT
        *,
        activity = 'operator' AND thread_id IN (SELECT s.thread_id FROM shared_threads AS s) AS is_shared
    FROM calls
    WHERE level <> 'gc'
)

SELECT
    t.device_id,
    c.* EXCLUDE (thread_id, is_shared)
FROM own_calls AS c
INNER JOIN launching_threads AS t ON c.thread_id = t.thread_id
WHERE NOT c.is_shared
UNION ALL
-- Such a thread's operator counts for the device that gets the next launch.
SELECT
    t.device_id,
    c.* EXCLUDE (thread_id, is_shared)
FROM (SELECT * FROM own_calls WHERE is_shared) AS c
ASOF INNER JOIN turns AS t ON c.thread_id = t.thread_id AND c.start_ns <= t.at_ns
UNION ALL BY NAME
-- For each other device, all that time is one stretch of operators, with no call.
SELECT
    device_id,
    previous_own_ns AS start_ns,
    previous_ns AS end_ns,
    'operator' AS activity
FROM turns
WHERE previous_ns > previous_own_ns
UNION ALL
-- A collection on any thread stops all of Python.
SELECT
    d.device_id,
    c.call_uid,
    c.level,
    c.name,
    c.start_ns,
    c.end_ns,
    'gc' AS activity
FROM api_calls AS c
CROSS JOIN (SELECT DISTINCT device_id FROM launching_threads) AS d
WHERE c.level = 'gc'
