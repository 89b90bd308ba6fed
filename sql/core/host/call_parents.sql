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

-- The sweep below slows down with the size of its partition. So a thread is cut into blocks, and a call that is still open
-- when a later block begins is a guest there.
others AS (
    SELECT
        c.call_uid,
        c.thread_id,
        c.start_ns,
        c.end_ns,
        c.position,
        c.position // 4096 AS block
    FROM call_order AS c
    SEMI JOIN tangled AS t ON c.thread_id = t.thread_id AND greatest(c.reach_ns, c.end_ns) = t.tree_end_ns
),

blocks AS (
    SELECT
        thread_id,
        block,
        min(start_ns) AS start_ns,
        lead(min(start_ns)) OVER (PARTITION BY thread_id ORDER BY block) AS next_start_ns
    FROM others
    GROUP BY thread_id, block
),

guests AS (
    SELECT
        c.call_uid,
        c.thread_id,
        c.start_ns,
        c.end_ns,
        c.position,
        unnest(generate_series(c.block + 1, l.block)) AS block
    FROM others AS c
    INNER JOIN blocks AS b ON c.thread_id = b.thread_id AND c.block = b.block AND c.end_ns > b.next_start_ns
    ASOF INNER JOIN (
        SELECT thread_id, start_ns, max(block) AS block FROM blocks GROUP BY thread_id, start_ns
    ) AS l ON c.thread_id = l.thread_id AND c.end_ns > l.start_ns
),

placed AS (
    SELECT
        call_uid,
        thread_id,
        start_ns,
        end_ns,
        block,
        block > position // 4096 AS is_guest,
        row_number() OVER (PARTITION BY thread_id, block ORDER BY position) AS place
    FROM (
        SELECT * FROM others
        UNION ALL
        SELECT * FROM guests
    ) AS everyone
),

-- Of the calls that end no earlier, those with a lower place enclose it.
swept AS (
    SELECT
        call_uid,
        thread_id,
        block,
        end_ns,
        is_guest,
        lag(call_uid ORDER BY place) OVER ending_later AS parent_uid,
        row_number(ORDER BY place) OVER ending_later - 1 AS depth,
        count(*) OVER (
            PARTITION BY thread_id, block ORDER BY end_ns DESC, place ASC ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING
        ) AS ending_earlier
    FROM placed
    WINDOW ending_later AS (PARTITION BY thread_id, block ORDER BY end_ns DESC, place ASC ROWS UNBOUNDED PRECEDING)
),

-- By the end of a call that nests properly, only itself and the calls that enclose it or end before it have started.
crossed AS (
    SELECT DISTINCT s.call_uid
    FROM swept AS s
    INNER JOIN placed AS n
        ON s.thread_id = n.thread_id AND s.block = n.block AND s.depth + s.ending_earlier + 2 = n.place
    WHERE n.start_ns < s.end_ns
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
    x.call_uid IS NULL AS is_nested
FROM swept AS s
LEFT JOIN crossed AS x ON s.call_uid = x.call_uid
WHERE NOT s.is_guest
