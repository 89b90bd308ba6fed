-- One row per thread of the trace, with small ids in the order in which Perfetto should list them.
-- version: 1
-- grain: track, lane
WITH used AS (
    SELECT
        track,
        0 AS lane,
        count(*) AS events
    FROM trace_outline
    GROUP BY track
    UNION ALL
    SELECT
        track,
        lane,
        0 AS events
    FROM trace_lanes
    GROUP BY track, lane
    UNION ALL
    SELECT
        track,
        0 AS lane,
        count(*) AS events
    FROM trace_counters
    GROUP BY track
),

decoded AS (
    SELECT
        *,
        track_process(track) // 8 - 1 AS device_id,
        track_process(track) % 8 AS layer,
        track_thread(track) AS thread
    FROM used
),

placed AS (
    SELECT
        u.*,
        p.label,
        coalesce(p.origin_ns, (SELECT min(o.origin_ns) FROM trace_origins AS o)) AS origin_ns,
        -- Threads are numbered after the processes: Perfetto takes a thread whose id is a process's for its main one.
        coalesce(p.first_id, 0) + dense_rank() OVER (ORDER BY track_process(u.track)) AS pid,
        coalesce(p.first_id, 0) + count(DISTINCT track_process(u.track)) OVER ()
        + row_number() OVER (ORDER BY u.track, u.lane) AS tid
    FROM decoded AS u
    LEFT JOIN trace_params AS p ON TRUE
)

SELECT
    t.track,
    t.lane,
    t.events,
    t.origin_ns,
    t.pid,
    t.tid,
    concat('"pid":', t.pid, ',"tid":', t.tid) AS ids,
    concat(
        t.label || ' ',
        ['Host', 'Steps', 'Ascend Hardware', 'Communication', 'Overlap Analysis', 'Memory'][t.layer + 1],
        CASE WHEN t.layer > 0 THEN ' (NPU ' || t.device_id || ')' END
    ) AS process_name,
    CASE t.layer
        WHEN 0 THEN 'Thread ' || t.thread
        WHEN 1 THEN CASE t.thread WHEN 0 THEN 'Steps' ELSE 'Model ' || (t.thread - 1) END
        WHEN 2 THEN 'Stream ' || t.thread
        WHEN 3 THEN coalesce(c.name, 'Communication')
        WHEN 4 THEN overlap_name(['computing', 'communication', 'uncovered', 'free'][t.thread])
    END || CASE WHEN t.lane > 0 THEN ' (lane ' || (t.lane + 1) || ')' ELSE '' END AS thread_name
FROM placed AS t
LEFT JOIN comm_lanes AS c ON t.layer = 3 AND t.device_id = c.device_id AND t.thread = c.tid
