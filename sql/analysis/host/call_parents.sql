-- One row per host call, with its place among the calls of its thread. Its parent is the last to start of those that enclose it.
-- version: 1
-- grain: call_uid
-- scope: private
-- A tree is a call that nothing encloses and what follows inside it; the instant at which it ends names it.
-- Most trees of CANN calls are a plain chain, which call_order has already settled. Only the others are sorted again.
WITH tangled AS (
    -- A call that starts under another, but not inside the one before it: in its tree, or in the next if it ends later.
    SELECT DISTINCT
        thread_id,
        unnest([reach_ns, greatest(reach_ns, end_ns)]) AS tree_end_ns
    FROM call_order
    WHERE enclosing_previous_uid IS NULL AND start_ns < reach_ns
),

chained AS (
    SELECT
        c.call_uid,
        c.enclosing_previous_uid AS parent_uid,
        c.position - r.position AS depth
    FROM call_order AS c
    INNER JOIN (
        SELECT o.*
        FROM call_order AS o
        ANTI JOIN tangled AS t ON o.thread_id = t.thread_id AND o.end_ns = t.tree_end_ns
        WHERE o.reach_ns IS NULL OR o.reach_ns < o.end_ns
    ) AS r ON c.thread_id = r.thread_id AND greatest(c.reach_ns, c.end_ns) = r.end_ns
),

others AS (
    SELECT
        c.call_uid,
        c.thread_id,
        c.start_ns,
        c.end_ns,
        row_number() OVER (PARTITION BY c.thread_id ORDER BY c.position) AS position
    FROM call_order AS c
    SEMI JOIN tangled AS t ON c.thread_id = t.thread_id AND greatest(c.reach_ns, c.end_ns) = t.tree_end_ns
),

-- Of the calls that end no earlier, those with a lower position enclose it.
swept AS (
    SELECT
        call_uid,
        thread_id,
        end_ns,
        lag(call_uid ORDER BY position) OVER ending_later AS parent_uid,
        row_number(ORDER BY position) OVER ending_later - 1 AS depth,
        count(*) OVER (PARTITION BY thread_id ORDER BY end_ns DESC, position ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)
            AS ending_earlier
    FROM others
    WINDOW ending_later AS (PARTITION BY thread_id ORDER BY end_ns DESC, position ROWS UNBOUNDED PRECEDING)
)

SELECT
    call_uid,
    parent_uid,
    depth,
    TRUE AS is_nested
FROM chained
UNION ALL
SELECT
    s.call_uid,
    s.parent_uid,
    s.depth,
    coalesce(n.start_ns >= s.end_ns, TRUE) AS is_nested
FROM swept AS s
-- Were it properly nested, just itself and the calls that enclose it or end before it would have started by its end.
LEFT JOIN others AS n ON s.thread_id = n.thread_id AND s.depth + s.ending_earlier + 2 = n.position
