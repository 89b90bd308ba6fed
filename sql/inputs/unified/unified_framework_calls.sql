-- One row per operator, queue entry or Python frame.
-- version: 1
-- grain: call_uid
-- into: stored_calls
WITH lists AS (
    SELECT
        id,
        one_line_list(value) AS value
    FROM src_db_strings
    WHERE id IN (SELECT c.input_shapes FROM src_db_framework_calls AS c)
)

SELECT
    4 * c.row_id + 1 AS call_uid,
    framework_level(c.type) AS level,
    n.value AS name,
    thread_of(c.global_tid) AS thread_id,
    start_within(instant(c.start_ns, 0), elapsed(c.start_ns, c.end_ns), rec_window) AS start_ns,
    0 AS start_frac,
    elapsed(c.start_ns, c.end_ns) AS duration,
    c.sequence_number,
    shapes.value AS input_shapes,
    s.stack_id
FROM src_db_framework_calls AS c
LEFT JOIN src_db_strings AS n ON c.name = n.id
LEFT JOIN lists AS shapes ON c.input_shapes = shapes.id
LEFT JOIN unified_stack_ids AS s ON c.callchain_id = s.callchain_id
CROSS JOIN rec_window
