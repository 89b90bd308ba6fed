-- One row per thing that holds up a job. Each is also a finding, and the first of a job is its verdict.
-- version: 2
-- grain: cause_id
WITH longest_waiters AS (
    SELECT
        w.cause_id,
        capture_id,
        w.device_id,
        p.member,
        sum(l.duration_ns)::BIGINT AS wait_ns
    FROM call_stretches AS l
    INNER JOIN wait_causes AS w USING (capture_id, device_id, op_uid)
    INNER JOIN job_peers AS p USING (capture_id, device_id)
    WHERE l.kind = 'peer_wait'
    GROUP BY w.cause_id, capture_id, w.device_id, p.member
    QUALIFY row_number() OVER (PARTITION BY w.cause_id ORDER BY wait_ns DESC, p.member ASC) = 1
),

labels AS (
    SELECT
        *,
        coalesce('Rank ' || rank, concat('NPU ', device_id, ' (' || host || ')')) AS label
    FROM job_peers
),

stage_ranks AS (
    SELECT
        s.cause_id,
        concat(as_names(list(p.rank ORDER BY p.rank)[:8]), CASE WHEN count(*) > 8 THEN ', ...' END) AS ranks
    FROM (SELECT cause_id, unnest(members) AS member FROM suspects WHERE verdict = 'stage_imbalance') AS s
    INNER JOIN job_peers AS p ON s.member = p.member
    GROUP BY s.cause_id
),

-- The blocks that make at least a twentieth of the largest difference.
heavy_blocks AS (
    SELECT
        job_id,
        stage,
        string_agg(concat(coalesce(block, 'other'), if(excess_ns < 0, ' -', ' +'), as_time(abs(excess_ns))), ', ' ORDER BY excess_ns DESC, block ASC)
            AS blocks
    FROM (SELECT * FROM stage_blocks QUALIFY 20 * abs(excess_ns) > max(excess_ns) OVER (PARTITION BY job_id, stage)) AS large
    GROUP BY job_id, stage
    HAVING count(block) > 0
),

causes AS (
    SELECT
        s.*,
        p.capture_id,
        p.device_id,
        w.capture_id AS waiter_capture_id,
        w.device_id AS waiter_device_id,
        s.verdict NOT IN ('stage_imbalance', 'not_captured') AS is_culprit,
        if(is_culprit, p.rank, a.rank) AS culprit_rank,
        -- A slow link makes transfers longer for all ranks alike, so none is seen to wait.
        if(s.verdict = 'slow_link', s.excess_ns, coalesce(w.wait_ns, 0)) AS cost_ns,
        json_object(
            s.verdict, TRUE, 'culprit', if(is_culprit, p.label, 'Rank ' || a.rank), 'unnamed', (a.rank IS NULL AND s.members IS NULL),
            'excess_ns', s.excess_ns, 'step', s.stall_steps[1], 'stage', s.stage, 'ranks', r.ranks, 'blocks', b.blocks,
            if(EXISTS (SELECT 1 FROM steps AS t WHERE t.capture_id = p.capture_id AND t.kind = 'train'), 'training', 'serving'), TRUE,
            'waiter', CASE WHEN s.verdict <> 'slow_link' THEN l.label END, 'wait_ns', w.wait_ns
        )::VARCHAR AS facts
    FROM suspects AS s
    LEFT JOIN longest_waiters AS w ON s.cause_id = w.cause_id
    LEFT JOIN labels AS l ON w.member = l.member
    INNER JOIN labels AS p ON coalesce(s.members[1], w.member) = p.member
    LEFT JOIN stage_ranks AS r ON s.cause_id = r.cause_id
    LEFT JOIN heavy_blocks AS b ON s.job_id = b.job_id AND s.stage = b.stage AND s.verdict = 'stage_imbalance'
    LEFT JOIN absent_culprits AS a ON s.job_id = a.job_id AND s.verdict = 'not_captured'
)

SELECT
    job_id,              -- its row in jobs
    cause_id,            -- unique in the result
    -- A rank that is slow throughout comes before a one-off stall, and a late start comes last.
    row_number() OVER (
        PARTITION BY job_id ORDER BY starts_with(verdict, 'slow_') DESC, verdict = 'late_start' ASC, cost_ns DESC, cause_id ASC
    ) AS position,       -- from 1 in each job; the first is its verdict
    verdict,             -- as in jobs
    check_id,            -- as in findings and ledger.cause
    capture_id,          -- the capture of the device at fault, of the first of a heavy stage, or else of the waiter
    device_id,           -- that device
    is_culprit,          -- that one device is at fault
    culprit_rank,        -- the rank at fault, loaded or not; NULL if unknown or if it is a whole stage
    stage,               -- the pipeline stage at fault, or that of the rank at fault
    excess_ns,           -- how much longer the rank or stage took than its peers
    cost_ns,             -- the ledger's peer_wait that this explains, on the device that waits longest; for slow links, excess_ns
    waiter_capture_id,   -- the capture of the device that waits longest; NULL if computing covers all waits
    waiter_device_id,    -- that device
    facts                -- a JSON object of the values that its words are made from
FROM causes
ORDER BY job_id, position
