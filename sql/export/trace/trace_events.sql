-- One row per event, as JSON. A part of the trace has those whose time from first_ns to last_ns lies within its own.
-- version: 1
-- grain: none
-- inline: true
-- A thread's texts are joined once, because each part of a concat() costs time in every event.
WITH threads AS (
    SELECT
        *,
        concat('{"ph":"X",', ids, ',"ts":') AS slice,
        concat('{"ph":"s",', ids, ',"ts":') AS arrow_tail,
        concat('},', chr(10), '{"ph":"f","bp":"e",', ids, ',"ts":') AS arrow_head
    FROM trace_tracks
)

SELECT
    s.start_ns AS first_ns,
    s.start_ns AS last_ns,
    concat(
        t.slice, trace_time(s.start_ns - t.origin_ns), ',"dur":', trace_time(s.end_ns - s.start_ns),
        ',"name":', trace_text(coalesce(s.name, 'unknown')),
        if(s.category IS NULL, '', ',"cat":'), trace_text(s.category),
        ',"args":{"' || s.number_name || '":',
        coalesce(CAST(s.number AS VARCHAR), if(s.number_name IS NULL, '', 'null')),
        s.details, if(s.number_name IS NULL, '}', '}}')
    ) AS event
FROM trace_slices AS s
LEFT JOIN trace_lanes AS l USING (track, start_ns, end_ns)
INNER JOIN threads AS t ON s.track = t.track AND coalesce(l.lane, 0) = t.lane
UNION ALL
SELECT
    a.from_ns AS first_ns,
    a.to_ns AS last_ns,
    concat(
        f.arrow_tail, trace_time(a.from_ns - f.origin_ns), ',"name":"launch","cat":"launch","id":', a.id,
        t.arrow_head, trace_time(a.to_ns - t.origin_ns), ',"name":"launch","cat":"launch","id":', a.id, '}'
    ) AS event
FROM trace_arrows AS a
INNER JOIN threads AS f ON a.from_track = f.track AND a.from_lane = f.lane
INNER JOIN threads AS t ON a.to_track = t.track AND a.to_lane = t.lane
UNION ALL
SELECT
    c.time_ns AS first_ns,
    c.time_ns AS last_ns,
    concat(
        '{"ph":"C","pid":', t.pid, ',"ts":', trace_time(c.time_ns - t.origin_ns),
        ',"name":', trace_text(coalesce(c.component, 'unknown')), ',"args":{', c.arguments, '}}'
    ) AS event
FROM trace_counters AS c
INNER JOIN trace_tracks AS t USING (track)
