-- One row per event of the binary trace, in which a slice is a begin and an end. `kind` is Perfetto's TrackEvent.Type:
-- 1 begins a slice, 2 ends the innermost one, 3 is a slice without length, 4 is the value of a counter.
-- version: 1
-- grain: none
-- inline: true
WITH arrow_ends AS (
    SELECT from_track AS track, from_lane AS lane, from_ns AS start_ns, id, TRUE AS leaves FROM trace_arrows
    UNION ALL
    SELECT to_track AS track, to_lane AS lane, to_ns AS start_ns, id, FALSE AS leaves FROM trace_arrows
),

arrows AS (
    SELECT
        track,
        lane,
        start_ns,
        -- Arrows leave only the host, and arrive only on devices.
        any_value(leaves) AS leaves,
        list_sort(list(id)) AS ids
    FROM arrow_ends
    GROUP BY track, lane, start_ns
),

begins AS (
    SELECT
        s.*,
        t.tid,
        a.leaves,
        a.ids,
        -- Of the slices that start together, the innermost gets the arrows, as Perfetto decides for JSON.
        row_number() OVER (
            PARTITION BY t.tid, s.start_ns ORDER BY s.end_ns ASC, s.number DESC, s.name ASC, s.details ASC
        ) AS height
    FROM trace_slices AS s
    LEFT JOIN trace_lanes AS l ON s.track = l.track AND s.start_ns = l.start_ns AND s.end_ns = l.end_ns
    INNER JOIN trace_tracks AS t ON s.track = t.track AND coalesce(l.lane, 0) = t.lane
    LEFT JOIN arrows AS a ON t.track = a.track AND t.lane = a.lane AND s.start_ns = a.start_ns
)

SELECT
    start_ns AS time_ns,
    tid AS track_id,
    height,
    if(end_ns > start_ns, 1, 3) AS kind,
    coalesce(name, 'unknown') AS name,
    category,
    if(number IS NULL, NULL, number_name) AS number_name,
    number,
    details,
    if(height = 1 AND leaves, ids, NULL) AS leaving,
    if(height = 1 AND NOT leaves, ids, NULL) AS arriving
FROM begins
UNION ALL BY NAME
SELECT
    o.end_ns AS time_ns,
    t.tid AS track_id,
    2 AS kind
FROM trace_outline AS o
LEFT JOIN trace_lanes AS l USING (track, start_ns, end_ns)
INNER JOIN trace_tracks AS t ON o.track = t.track AND coalesce(l.lane, 0) = t.lane
WHERE o.end_ns > o.start_ns
UNION ALL BY NAME
SELECT
    time_ns,
    track_id,
    4 AS kind,
    reading
FROM trace_readings
