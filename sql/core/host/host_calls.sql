-- One row per host call that has a time: `api_calls`, before it is nested.
-- version: 1
-- grain: call_uid
-- scope: private
-- inline: true
SELECT
    a.call_uid,
    a.level,
    a.name,
    a.thread_id,
    known_id(a.connection_id) AS connection_id,
    a.start_ns,
    whole_ns(a.duration) AS duration_ns,
    a.start_ns + whole_ns(a.duration) AS end_ns,
    nullif(a.item_id, '0') AS item,
    a.input_shapes,
    a.call_stack,
    known_count(a.sequence_number) AS sequence_number,
    coalesce(a.start_ns < c.begin_ns, FALSE) AS is_warmup
FROM rec_calls AS a
CROSS JOIN src_capture AS c
WHERE is_timed(a.start_ns, a.duration)
