-- One row per evaluation of an autograd node whose forward operator was recorded.
-- version: 1
-- grain: call_uid
-- scope: private
WITH evaluations AS (
    SELECT * FROM framework_calls
    WHERE role = 'backward'
),

-- The number is on the evaluation or on the node just inside it, which has the name that follows the colon.
numbered AS (
    SELECT
        c.call_uid,
        c.thread_id,
        c.start_ns,
        c.sequence_number,
        CASE WHEN c.end_ns <= e.end_ns AND ends_with(e.name, c.name) THEN e.call_uid END AS evaluation_uid
    FROM (SELECT * FROM framework_calls WHERE sequence_number IS NOT NULL) AS c
    ASOF LEFT JOIN evaluations AS e ON c.thread_id = e.thread_id AND c.start_ns >= e.start_ns
),

-- Operators repeat a number until one of them makes a node: the last to start.
forward AS (
    SELECT
        sequence_number,
        start_ns,
        max(call_uid) AS call_uid
    FROM numbered
    WHERE evaluation_uid IS NULL
    GROUP BY sequence_number, start_ns
)

SELECT
    b.evaluation_uid AS call_uid,
    max(f.call_uid) AS forward_uid
FROM (SELECT * FROM numbered WHERE evaluation_uid IS NOT NULL) AS b
ASOF INNER JOIN forward AS f ON b.sequence_number = f.sequence_number AND b.start_ns > f.start_ns
GROUP BY b.evaluation_uid
