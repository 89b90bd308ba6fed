-- One row per device and kind of edge that the replay dropped or repaired, with all the columns of `quality`.
-- version: 1
-- grain: none
-- replaces: quality by code
WITH faults AS (
    SELECT
        member,
        'backward_edges' AS code,
        'Dependencies that point backwards in time, such as a task that starts before its launch, are left out of the replay.'
            AS message
    FROM dependencies
    WHERE target_ns < source_ns
    UNION ALL
    SELECT
        e.member,
        'circular_edges' AS code,
        'Dependencies by which ranks would wait for each other in a circle are left out of the replay.' AS message
    FROM edge_order AS o
    INNER JOIN replay_edges AS e ON o.edge = e.edge
    WHERE o.closes_circle
    UNION ALL
    SELECT
        member,
        'overlapping_tasks' AS code,
        'Tasks that overlap the next one on their stream are taken to end there in the replay.' AS message
    FROM replay_items
    WHERE overlap_ns > 0
)

SELECT
    m.capture_id,
    m.rank,
    m.device_id,
    f.code,
    'info' AS severity,
    count(*) AS count,
    f.message,
    FALSE AS is_severe
FROM faults AS f
INNER JOIN (SELECT DISTINCT member, capture_id, rank, device_id FROM replay_windows) AS m ON f.member = m.member
GROUP BY m.capture_id, m.rank, m.device_id, f.code, f.message
UNION ALL BY NAME
SELECT * FROM quality
WHERE FALSE
