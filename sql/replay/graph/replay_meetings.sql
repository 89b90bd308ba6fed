-- One row per replayed communication call and rank. The ranks of a call share two nodes: `met_node`, when the last of
-- the replayed ranks has arrived, and `all_node`, when the absent ones have too.
-- version: 1
-- grain: start_node
-- scope: private
WITH members AS (
    SELECT DISTINCT member, capture_id FROM replay_windows
),

calls AS (
    SELECT
        i.member,
        i.step_id,
        i.uid,
        i.start_node,
        i.end_node,
        i.start_ns,
        i.end_ns,
        least(coalesce(w.wait_ns, 0), i.end_ns - i.start_ns) AS wait_ns,
        w.uncovered_transmit_ns IS NULL AS is_unsplit,
        NOT coalesce(w.is_complete, w.is_matched, FALSE) AS lacks_ranks,
        if(w.meeting_id IS NULL, i.start_node, min(i.start_node) OVER (PARTITION BY w.meeting_id)) + 2 AS met_node
    FROM replay_items AS i
    INNER JOIN members AS m ON i.member = m.member
    LEFT JOIN comm_waits AS w ON m.capture_id = w.capture_id AND i.uid = w.op_uid
    WHERE i.role = 'call'
)

SELECT
    *,
    met_node + 1 AS all_node,
    min(wait_ns) OVER (PARTITION BY met_node) AS absent_ns,
    row_number() OVER (PARTITION BY met_node ORDER BY wait_ns, start_node) = 1 AS is_last
FROM calls
