-- Edges that guess at an unrecorded host, for the low end of a range: a kernel that starts after 20 us of idleness was
-- launched late, and keeps its distance from the previous such kernel. The host may have blocked at the end of a step
-- or of a communication call, so the guess looks no further back.
-- version: 1
-- grain: none
-- into: dependencies
WITH work AS (
    SELECT
        *,
        coalesce(start_ns - max(end_ns) OVER earlier >= 20000, TRUE) AS is_late,
        max(if(role = 'call', end_ns, NULL)) OVER earlier AS last_call_ns
    FROM replay_items
    WHERE role IN ('kernel', 'call') AND member IN (SELECT k.member FROM replay_items AS k WHERE k.role = 'kernel' AND k.lacks_launch)
    WINDOW earlier AS (
        PARTITION BY piece, member, step_id ORDER BY start_ns, start_node ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
)

SELECT
    'guess' AS kind,
    member,
    step_id,
    lag(start_node) OVER (PARTITION BY piece, member, step_id, last_call_ns ORDER BY start_ns, start_node) AS source,
    start_node AS target,
    start_ns AS source_ns,
    start_ns AS target_ns,
    0 AS slack_ns
FROM work
WHERE role = 'kernel' AND lacks_launch AND is_late
QUALIFY source IS NOT NULL
