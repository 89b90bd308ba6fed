-- One row per block that PyTorch allocated for itself, with the operator that asked for it.
-- version: 1
-- grain: row_id
-- into: rec_allocations
WITH events AS (
    SELECT
        *,
        lead(CASE WHEN kind = 1 THEN time_ns END) OVER (PARTITION BY device_id, address ORDER BY time_ns, row_id) AS end_ns
    FROM raw_allocator_events
    WHERE kind IN (0, 1) AND coalesce(is_for_cann, 0) = 0
),

blocks AS (
    SELECT
        e.*,
        coalesce(e.time_ns <= d.end_ns, FALSE) AS is_queued,
        d.asking_thread_id,
        d.asked_ns
    FROM (SELECT * FROM events WHERE kind = 0) AS e
    ASOF LEFT JOIN raw_dequeues AS d ON e.thread_id = d.thread_id AND e.time_ns >= d.start_ns
),

-- These two only allocate, for the operator around them.
users AS (
    SELECT * FROM raw_nesting_operators
    WHERE name NOT IN ('empty_tensor', 'malloc_workspace')
),

-- On the queue's thread, a block is for the operator around the task's entry, and not for its thin wrapper.
askers AS (
    SELECT * FROM raw_nesting_operators
    WHERE regexp_matches(name, '^(aten|npu|atb)::')
),

owners AS (
    SELECT
        b.row_id,
        o.call_uid
    FROM (SELECT * FROM blocks WHERE NOT is_queued) AS b
    ASOF INNER JOIN (SELECT * FROM innermost_stretches(users)) AS o
        ON b.thread_id = o.thread_id AND b.time_ns >= o.from_ns
    WHERE b.time_ns <= o.end_ns
    UNION ALL
    SELECT
        b.row_id,
        o.call_uid
    FROM (SELECT * FROM blocks WHERE is_queued) AS b
    ASOF INNER JOIN (SELECT * FROM innermost_stretches(askers)) AS o
        ON b.asking_thread_id = o.thread_id AND b.asked_ns >= o.from_ns
    WHERE b.asked_ns <= o.end_ns
)

SELECT
    -- The graph engine's blocks have the even numbers.
    2 * b.row_id + 1 AS row_id,
    b.device_id,
    n.name AS operator,
    b.size_bytes,
    b.time_ns AS start_ns,
    b.end_ns
FROM blocks AS b
LEFT JOIN owners AS o ON b.row_id = o.row_id
LEFT JOIN raw_nesting_operators AS n ON o.call_uid = n.call_uid
