-- One row per metadata event, as JSON. Every part of a trace has them all.
-- version: 1
-- grain: none
SELECT concat('{"ph":"M","pid":', pid, ',"name":"process_name","args":{"name":', trace_text(process_name), '}}') AS event
FROM trace_tracks
GROUP BY pid, process_name
UNION ALL
SELECT concat('{"ph":"M","pid":', pid, ',"name":"process_sort_index","args":{"sort_index":', pid, '}}') AS event
FROM trace_tracks
GROUP BY pid
UNION ALL
SELECT concat('{"ph":"M",', ids, ',"name":"thread_name","args":{"name":', trace_text(thread_name), '}}') AS event
FROM trace_tracks
WHERE thread_name IS NOT NULL
UNION ALL
SELECT concat('{"ph":"M",', ids, ',"name":"thread_sort_index","args":{"sort_index":', tid, '}}') AS event
FROM trace_tracks
WHERE thread_name IS NOT NULL
ORDER BY event
