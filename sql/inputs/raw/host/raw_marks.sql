-- One row per mark or range of the user's (mstx). A long text comes in pieces, which may split a character.
-- version: 1
-- grain: call_uid
-- into: stored_calls
WITH marks AS (
    SELECT
        min(row_id) AS first_row,
        arg_min(thread_id, segment) AS thread_id,
        arg_min(begin_tick, segment) AS begin_tick,
        arg_min(greatest(begin_tick, end_tick), segment) AS end_tick,
        unhex(string_agg(hex(piece), '' ORDER BY segment, row_id)) AS name
    FROM src_raw_marks
    GROUP BY is_mstx, if(is_mstx = 1, mark_id, row_id)
)

SELECT
    raw_call_uid('mstx', m.first_row) AS call_uid,
    'mstx' AS level,
    decode(m.name, 'replace') AS name,
    m.thread_id,
    tick_instant(nullif(m.begin_tick, 0), c.host_mhz, c.host_anchor_tick, c.host_anchor_ns) AS start_ns,
    tick_fraction(m.begin_tick, c.host_mhz, c.host_anchor_tick) AS start_frac,
    tick_span(m.end_tick - m.begin_tick, c.host_mhz) AS duration
FROM marks AS m
CROSS JOIN src_capture AS c
