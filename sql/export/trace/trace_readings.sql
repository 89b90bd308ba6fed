-- One row per value of a counter. The binary trace has a track for each of a counter's values, where JSON has arguments.
-- version: 1
-- grain: none
WITH readings AS (
    SELECT
        *,
        '{' || arguments || '}' AS members,
        unnest(json_keys('{' || arguments || '}')) AS quantity
    FROM trace_counters
)

SELECT
    t.pid,
    r.time_ns,
    -- Above the ids of all processes and threads.
    t.tid * 4294967296 + dense_rank() OVER (ORDER BY r.component, r.quantity) AS track_id,
    coalesce(r.component, 'unknown') || ' ' || r.quantity AS name,
    CAST(json_extract_string(r.members, r.quantity) AS DOUBLE) AS reading
FROM readings AS r
INNER JOIN trace_tracks AS t USING (track)
