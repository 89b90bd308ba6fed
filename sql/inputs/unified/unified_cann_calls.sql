-- One row per CANN call, mstx range or garbage collection. call_uid is 4 x the row id plus 0, 2 or 3, by source table;
-- unified_framework_calls takes 1.
-- version: 1
-- grain: call_uid
-- into: stored_calls
WITH calls AS (
    SELECT
        4 * row_id AS call_uid,
        CASE type
            WHEN 5000 THEN 'runtime'
            WHEN 5500 THEN 'communication'
            WHEN 10000 THEN 'node'
            WHEN 15000 THEN 'model'
            WHEN 20000 THEN 'acl'
            ELSE CAST(type AS VARCHAR)
        END AS level,
        name,
        global_tid,
        connection_id,
        start_ns,
        end_ns
    FROM src_db_cann_calls
    UNION ALL
    SELECT
        4 * row_id + 2 AS call_uid,
        'mstx' AS level,
        message AS name,
        global_tid,
        connection_id,
        start_ns,
        coalesce(end_ns, start_ns) AS end_ns
    FROM src_db_marks
    UNION ALL
    SELECT
        4 * row_id + 3 AS call_uid,
        'gc' AS level,
        NULL AS name,
        global_tid,
        NULL AS connection_id,
        start_ns,
        end_ns
    FROM src_db_collections
)

SELECT
    c.call_uid,
    c.level,
    CASE WHEN c.level = 'gc' THEN 'GC' ELSE n.value END AS name,
    thread_of(c.global_tid) AS thread_id,
    c.connection_id,
    start_within(instant(c.start_ns, 0), elapsed(c.start_ns, c.end_ns), rec_window) AS start_ns,
    0 AS start_frac,
    elapsed(c.start_ns, c.end_ns) AS duration,
    CASE WHEN c.level NOT IN ('mstx', 'gc') THEN c.level END AS stored_level
FROM calls AS c
LEFT JOIN src_db_strings AS n ON c.name = n.id
CROSS JOIN rec_window
