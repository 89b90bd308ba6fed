-- One row per host call that matters to a piece, beside the launches: calls of the task queue, blocking calls, and
-- those that name an activity. The n-th Enqueue feeds the n-th Dequeue; they carry no id.
-- version: 1
-- grain: none
-- scope: private
WITH first_launches AS (
    SELECT
        piece,
        min(launch_ns) AS launch_ns
    FROM replay_items
    GROUP BY piece
    HAVING count(launch_ns) > 0
),

spans AS (
    SELECT
        w.piece,
        w.capture_id,
        least(min(w.start_ns), min(l.launch_ns)) AS start_ns,
        max(w.until_ns) AS end_ns
    FROM replay_windows AS w
    INNER JOIN first_launches AS l ON w.piece = l.piece
    GROUP BY w.piece, w.capture_id
),

queue_calls AS (
    SELECT
        capture_id,
        thread_id,
        start_ns,
        end_ns,
        if(starts_with(name, 'Dequeue'), 'dequeue', 'enqueue') AS role,
        row_number() OVER (PARTITION BY capture_id, role ORDER BY start_ns, call_uid)
        -- What was in the queue when recording began has no Enqueue.
        - if(role = 'dequeue', greatest(0, sum(if(role = 'dequeue', 1, -1)) OVER (PARTITION BY capture_id)), 0) AS position
    FROM api_calls
    WHERE level = 'queue'
),

window_calls AS MATERIALIZED (
    SELECT
        s.piece,
        c.level,
        c.name,
        c.thread_id,
        greatest(c.start_ns, s.start_ns) AS start_ns,
        c.end_ns,
        -- Level 0 records no ACL call. There, Tensor.item() shows the wait; on a host tensor it takes a few microseconds.
        c.name = 'aten::_local_scalar_dense' AND c.end_ns - c.start_ns > 50000
        AND c.capture_id NOT IN (SELECT DISTINCT a.capture_id FROM api_calls AS a WHERE a.level = 'acl') AS reads_device
    FROM api_calls AS c
    INNER JOIN spans AS s ON c.capture_id = s.capture_id
    WHERE c.end_ns >= s.start_ns AND c.start_ns <= s.end_ns AND c.level NOT IN ('queue', 'node', 'communication')
),

roles AS (
    SELECT
        level,
        name,
        reads_device,
        if(reads_device OR name IN ('aclmdlExecute', 'aclmdlExecuteV2'), 'synchronize', call_activity(level, name)) AS role
    FROM (SELECT DISTINCT level, name, reads_device FROM window_calls) AS kinds
)

SELECT s.piece, q.role, q.thread_id, q.start_ns, q.end_ns, q.position::BIGINT AS position, FALSE AS awaits_event
FROM queue_calls AS q
INNER JOIN spans AS s ON q.capture_id = s.capture_id
WHERE q.end_ns >= s.start_ns AND q.start_ns <= s.end_ns
UNION ALL
SELECT
    c.piece,
    r.role,
    c.thread_id,
    c.start_ns,
    c.end_ns,
    row_number() OVER (ORDER BY c.piece, c.start_ns, c.end_ns, c.thread_id, c.name) AS position,
    contains(c.name, 'Event') AS awaits_event
FROM window_calls AS c
INNER JOIN roles AS r ON c.level = r.level AND c.name = r.name AND c.reads_device = r.reads_device
WHERE r.role IN ('synchronize', 'gc', 'dataloader', 'compile', 'allocation')
-- Of calls that nest, the outermost.
QUALIFY coalesce(c.end_ns > max(c.end_ns) OVER (
    PARTITION BY c.piece, c.thread_id, r.role ORDER BY c.start_ns ASC, c.end_ns DESC, c.name ASC
    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
), TRUE)
