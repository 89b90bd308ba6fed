-- One row per arrow from a launch to a task or communication call that it caused.
-- version: 1
-- grain: id
WITH ends AS (
    SELECT
        o.*,
        coalesce(l.lane, 0) AS lane
    FROM trace_outline AS o
    LEFT JOIN trace_lanes AS l USING (track, start_ns, end_ns)
    WHERE o.launch_key IS NOT NULL
),

targets AS (
    SELECT * FROM ends
    WHERE track_process(track) > 0
),

calls AS (
    SELECT
        launch_key,
        min({ 'start_ns': start_ns, 'track': track, 'lane': lane }) AS call
    FROM ends
    SEMI JOIN targets USING (launch_key)
    WHERE track_process(track) = 0
    GROUP BY launch_key
)

SELECT
    (SELECT coalesce(max(p.first_arrow), 0) FROM trace_params AS p)
    + row_number() OVER (ORDER BY t.start_ns, t.track, t.lane, t.launch_key) AS id,
    c.call.track AS from_track,
    c.call.lane AS from_lane,
    c.call.start_ns AS from_ns,
    t.track AS to_track,
    t.lane AS to_lane,
    t.start_ns AS to_ns
FROM targets AS t
INNER JOIN calls AS c ON t.launch_key = c.launch_key
-- Perfetto refuses or turns round an arrow that points back in time.
WHERE c.call.start_ns <= t.start_ns
