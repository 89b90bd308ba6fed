-- One row per operator, queue entry or Python frame.
-- version: 1
-- grain: call_uid
-- into: rec_calls
WITH stacks AS (
    SELECT
        f.callchain_id,
        string_agg(s.value, chr(10) ORDER BY f.depth) AS call_stack
    FROM src_db_frames AS f
    INNER JOIN src_db_strings AS s ON f.frame = s.id
    GROUP BY f.callchain_id
),

queue_ids AS (
    SELECT
        link_id,
        min(connection_id) AS queue_id
    FROM src_db_links
    GROUP BY link_id
),

lists AS (
    SELECT
        id,
        one_line_list(value) AS value
    FROM src_db_strings
    WHERE id IN (SELECT unnest([c.input_shapes, c.input_types]) FROM src_db_framework_calls AS c)
)

SELECT
    4 * c.row_id + 1 AS call_uid,
    framework_level(c.type) AS level,
    n.value AS name,
    thread_of(c.global_tid) AS thread_id,
    instant(c.start_ns, 0) AS start_ns,
    0 AS start_frac,
    elapsed(c.start_ns, c.end_ns) AS duration,
    CASE WHEN framework_level(c.type) = 'queue' THEN q.queue_id END AS queue_id,
    c.sequence_number,
    shapes.value AS input_shapes,
    types.value AS input_types,
    s.call_stack
FROM src_db_framework_calls AS c
LEFT JOIN src_db_strings AS n ON c.name = n.id
LEFT JOIN queue_ids AS q ON c.link_id = q.link_id
LEFT JOIN lists AS shapes ON c.input_shapes = shapes.id
LEFT JOIN lists AS types ON c.input_types = types.id
LEFT JOIN stacks AS s ON c.callchain_id = s.callchain_id
