-- Edges that guess at an unrecorded host, for the low end of a range: a kernel that starts after 20 us of idleness was
-- launched late, and keeps its distance from the previous such kernel of its step.
-- version: 1
-- grain: none
-- into: dependencies
WITH late AS (
    SELECT * FROM replay_items
    WHERE member IN (SELECT k.member FROM replay_items AS k WHERE k.role = 'kernel' AND k.lacks_launch) AND role IN ('kernel', 'call')
    QUALIFY coalesce(start_ns - max(end_ns) OVER (
        PARTITION BY piece, member, step_id ORDER BY start_ns, start_node ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) >= 20000, TRUE)
)

SELECT
    'guess' AS kind,
    member,
    step_id,
    lag(start_node) OVER (PARTITION BY piece, member, step_id ORDER BY start_ns, start_node) AS source,
    start_node AS target,
    start_ns AS source_ns,
    start_ns AS target_ns,
    0 AS slack_ns
FROM late
WHERE role = 'kernel' AND lacks_launch
QUALIFY source IS NOT NULL
