-- Edges between streams: a wait ends after what it waited for. No record says which event that was.
-- A wait of over 2 us was held, so it follows the last record to end in it. A shorter one follows the last record that
-- was launched before it and had ended. Any other wait, as for a graph, follows the last item to end before it does.
-- version: 1
-- grain: none
-- into: dependencies
WITH events AS MATERIALIZED (
    SELECT
        *,
        end_ns - start_ns > 2000 AS is_long,
        -- The tasks of a graph share one launch, but their connection ids keep the order in which it was built.
        sum((role = 'record')::INTEGER) OVER (
            PARTITION BY piece, member ORDER BY coalesce(launch_ns, end_ns), connection_id, start_node ROWS UNBOUNDED PRECEDING
        ) AS records_launched,
        sum((role = 'record')::INTEGER) OVER (
            PARTITION BY piece, member ORDER BY end_ns, role <> 'record', start_node ROWS UNBOUNDED PRECEDING
        ) AS records_ended
    FROM replay_items
    WHERE role IN ('record', 'event_wait')
),

-- Looking only at the last 16 records keeps this linear.
tries AS (
    SELECT *, if(is_long, records_ended, records_launched) - unnest(range(16)) AS place FROM events
    WHERE role = 'event_wait'
),

records AS (
    SELECT *, unnest([TRUE, FALSE]) AS is_by_end, unnest([records_ended, records_launched]) AS place FROM events
    WHERE role = 'record'
),

paired AS MATERIALIZED (
    SELECT
        w.member,
        w.step_id,
        arg_max(r.end_node, r.place) AS source,
        w.end_node AS target,
        arg_max(r.end_ns, r.place) AS source_ns,
        w.end_ns AS target_ns
    FROM tries AS w
    INNER JOIN records AS r ON w.piece = r.piece AND w.member = r.member AND w.is_long = r.is_by_end AND w.place = r.place
    WHERE
        r.stream_id <> w.stream_id AND r.end_ns <= w.end_ns AND r.records_launched <= w.records_launched
        AND (NOT w.is_long OR r.end_ns > w.start_ns)
    GROUP BY w.member, w.step_id, w.end_node, w.end_ns
),

other_waits AS (
    SELECT w.* FROM replay_items AS w
    ANTI JOIN paired AS p ON w.end_node = p.target
    WHERE w.role = 'wait' OR (w.role = 'event_wait' AND w.end_ns - w.start_ns > 2000)
),

last_ends AS (
    SELECT i.piece, i.member, i.end_ns, max(i.end_node) AS end_node FROM replay_items AS i
    SEMI JOIN other_waits AS w ON i.member = w.member
    WHERE i.role NOT IN ('wait', 'event_wait') AND i.end_ns > i.start_ns
    GROUP BY i.piece, i.member, i.end_ns
)

SELECT 'event' AS kind, *, 'queued' AS work FROM paired
UNION ALL
SELECT
    'notify' AS kind,
    w.member,
    w.step_id,
    e.end_node AS source,
    w.end_node AS target,
    e.end_ns AS source_ns,
    w.end_ns AS target_ns,
    'queued' AS work
FROM other_waits AS w
ASOF INNER JOIN last_ends AS e ON w.piece = e.piece AND w.member = e.member AND w.end_ns >= e.end_ns
