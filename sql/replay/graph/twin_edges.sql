-- Edges that assume: a device without kernels reaches each call as much sooner as its twin reaches the same call, which
-- is the n-th of that kind in the step.
-- version: 1
-- grain: none
-- into: dependencies
WITH calls AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY member, step_id, call_kind ORDER BY start_ns, start_node) AS position,
        count(*) OVER (PARTITION BY member, step_id, call_kind) AS alike
    FROM replay_items
    WHERE role = 'call'
)

SELECT
    'twin' AS kind,
    c.member,
    c.step_id,
    o.start_node AS source,
    c.start_node AS target,
    c.start_ns AS source_ns,
    c.start_ns AS target_ns,
    0 AS slack_ns
FROM twins AS t
INNER JOIN calls AS c ON t.member = c.member
INNER JOIN calls AS o
    ON
        t.twin = o.member AND c.step_id IS NOT DISTINCT FROM o.step_id AND c.call_kind IS NOT DISTINCT FROM o.call_kind
        AND c.position = o.position AND c.alike = o.alike
