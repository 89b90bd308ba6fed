-- One row per communication call whose wait is explained by something that holds up the job, or by how the model is split.
-- version: 1
-- grain: capture_id, op_uid
WITH RECURSIVE waits AS MATERIALIZED (
    SELECT
        p.job_id,
        p.capture_id,
        p.rank,
        p.device_id,
        c.member,
        c.op_uid,
        c.last_member,
        coalesce(c.step_id, -1) AS step_id,
        c.early_ns + c.absent_ns AS wait_ns
    FROM shared_calls AS c
    INNER JOIN job_peers AS p ON c.member = p.member
    SEMI JOIN suspects AS s ON p.job_id = s.job_id
    WHERE c.early_ns + c.absent_ns > 0
),

awaited AS MATERIALIZED (
    SELECT
        member,
        step_id,
        last_member,
        sum(wait_ns) AS wait_ns
    FROM waits
    GROUP BY member, step_id, last_member
),

-- A rank that is slow or stalled, or else its heavy stage, in each step in which another rank waits for it.
culprits AS MATERIALIZED (
    SELECT
        a.last_member AS member,
        a.step_id,
        arg_min(s.cause_id, s.verdict = 'stage_imbalance') AS cause_id
    FROM awaited AS a
    INNER JOIN (SELECT *, unnest(members) AS member FROM suspects) AS s ON a.last_member = s.member
    WHERE s.verdict <> 'late_start' AND (s.verdict <> 'stall' OR a.step_id IN s.stall_steps)
    GROUP BY a.last_member, a.step_id
),

chief_waits AS MATERIALIZED (
    SELECT a.* FROM awaited AS a
    ANTI JOIN culprits AS c ON a.member = c.member AND a.step_id = c.step_id
    QUALIFY row_number() OVER (PARTITION BY a.member, a.step_id ORDER BY a.wait_ns DESC, a.last_member ASC) = 1
),

-- A delay is passed on: A waits for the culprit in one group, and then B waits for A in another.
delays AS (
    SELECT *, NULL::HUGEINT AS delay_ns FROM culprits
    UNION
    SELECT w.member, w.step_id, d.cause_id, w.wait_ns AS delay_ns
    FROM delays AS d
    INNER JOIN chief_waits AS w ON d.member = w.last_member AND d.step_id = w.step_id
),

-- Each rank waits once for a rank that started late: in its first step, and for about as long as that rank was late.
start_waits AS (
    SELECT
        w.member,
        arg_max(w.op_uid, (w.wait_ns, -w.op_uid)) AS op_uid,
        s.cause_id
    FROM waits AS w
    INNER JOIN suspects AS s ON w.job_id = s.job_id AND s.verdict = 'late_start'
    LEFT JOIN (SELECT member, min(step_id) AS step_id FROM step_excess GROUP BY member) AS f ON w.member = f.member
    WHERE
        w.step_id <= coalesce(f.step_id, -1)
        AND least(w.wait_ns, s.excess_ns) >= threshold('explained_share') * greatest(w.wait_ns, s.excess_ns)
    GROUP BY w.member, s.cause_id
),

explained AS (
    SELECT
        w.*,
        coalesce(l.cause_id, m.cause_id, CASE
            WHEN (d.delay_ns < threshold('explained_share') * a.wait_ns) IS NOT TRUE THEN d.cause_id
        END) AS cause_id
    FROM waits AS w
    LEFT JOIN (SELECT member, op_uid, min(cause_id) AS cause_id FROM start_waits GROUP BY ALL) AS l
        ON w.member = l.member AND w.op_uid = l.op_uid
    LEFT JOIN suspects AS m ON w.job_id = m.job_id AND m.verdict = 'not_captured' AND w.last_member IS NULL
    LEFT JOIN delays AS d ON w.last_member = d.member AND w.step_id = d.step_id
    LEFT JOIN awaited AS a ON w.member = a.member AND w.step_id = a.step_id AND w.last_member = a.last_member
),

job_waits AS MATERIALIZED (
    SELECT e.job_id, e.capture_id, e.rank, e.device_id, e.op_uid, s.check_id AS cause, e.cause_id
    FROM explained AS e
    INNER JOIN suspects AS s ON e.cause_id = s.cause_id
    WHERE (e.member IN s.members) IS NOT TRUE
),

all_waits AS (
    SELECT * FROM job_waits
    UNION ALL
    SELECT m.*, NULL AS cause_id
    FROM model_waits AS m
    ANTI JOIN job_waits AS w ON m.capture_id = w.capture_id AND m.op_uid = w.op_uid
)

SELECT
    job_id,      -- its row in jobs
    capture_id,  -- the capture of the rank that waits
    rank,        -- NULL if unknown
    device_id,   -- NPU number on its host
    op_uid,      -- its row in comm_ops
    cause,       -- the check id of the finding that counts this wait, as in ledger.cause
    cause_id     -- its row in job_causes; NULL for a bubble, and for experts that are uneven from layer to layer
FROM all_waits
