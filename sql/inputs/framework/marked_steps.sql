-- One row per step that the framework marked on the host: in its step table, else by its operator ProfilerStep#N.
-- version: 1
-- grain: step_id
-- into: rec_steps
WITH operators AS (
    SELECT name, start_ns, duration FROM unified_framework_calls WHERE level = 'op'
    UNION ALL
    SELECT name, start_ns, duration FROM text_calls WHERE level = 'op'
    UNION ALL
    SELECT name, start_ns, duration FROM raw_operator_calls
),

ranges AS (
    SELECT
        step_id,
        start_ns,
        end_ns
    FROM src_db_steps
    UNION ALL
    SELECT
        step_number(name) AS step_id,
        start_ns,
        try(start_ns + whole_ns(duration)) AS end_ns
    FROM operators
    WHERE
        starts_with(name, 'ProfilerStep#') AND NOT EXISTS (SELECT 1 FROM src_db_steps)
)

-- A step without a usable time stays, with NULL, so that `quality` can count it.
SELECT
    r.step_id,
    min(start_within(instant(r.start_ns, 0), 0, rec_window)) AS start_ns,
    max(start_within(instant(r.end_ns, 0), 0, rec_window)) AS end_ns,
    TRUE AS is_host_range
FROM ranges AS r
CROSS JOIN rec_window
GROUP BY r.step_id
