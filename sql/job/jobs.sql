-- One row per job, that is, per set of ranks recorded at the same time: what holds it up, or that nothing does.
-- version: 2
-- grain: job_id
WITH loaded AS (
    SELECT
        m.job_id,
        min(m.from_ns) AS start_ns,
        max(m.until_ns) AS end_ns,
        nullif(count(DISTINCT m.host), 0) AS hosts,
        nullif(count(DISTINCT m.stage), 0) AS stages,
        count(m.device_id) AS ranks_loaded,
        count(f.member) AS ranks_compared,
        count(*) FILTER (starts_with(f.reason, 'slow_')) AS slow_ranks,
        CASE
            WHEN max(m.world_size) IS NOT NULL OR max(m.rank) >= ranks_loaded
                THEN greatest(max(m.world_size), max(m.rank) + 1, ranks_loaded)
        END AS ranks_expected
    FROM member_stages AS m
    LEFT JOIN rank_faults AS f ON m.member = f.member
    GROUP BY m.job_id
),

judged AS (
    SELECT
        l.*,
        c.* EXCLUDE (job_id, verdict),
        coalesce(c.verdict, CASE
            WHEN l.ranks_loaded <= 1 THEN 'single_rank'
            WHEN l.ranks_compared = 0 THEN 'no_shared_calls'
            ELSE 'balanced'
        END) AS verdict_code,
        json_object(
            verdict_code, TRUE, 'slow_ranks', CASE WHEN l.slow_ranks > 1 THEN l.slow_ranks END,
            'incomplete', (l.ranks_loaded < l.ranks_expected), 'loaded', l.ranks_loaded, 'expected', l.ranks_expected,
            'size_unknown', (l.ranks_expected IS NULL AND verdict_code = 'balanced')
        ) AS job_facts
    FROM loaded AS l
    LEFT JOIN job_causes AS c ON l.job_id = c.job_id AND c.position = 1
)

SELECT
    job_id,                    -- as in captures: its start in UTC, and a hash
    start_ns,                  -- start of the first recording, ns since the epoch
    end_ns,                    -- end of the last
    hosts,                     -- number of machines; NULL if none is named
    stages,                    -- number of pipeline stages loaded; NULL if it shows none
    ranks_loaded,              -- devices in this result
    ranks_expected,            -- its size; a lower bound without the framework's metadata
    verdict_code AS verdict,   -- a reason of stragglers, or stage_imbalance, not_captured, balanced, no_shared_calls, single_rank
    culprit_rank,              -- the rank that the others wait for most; with not_captured, the absent rank if the waits name one
    CASE WHEN is_culprit THEN capture_id END AS culprit_capture_id,  -- its capture
    CASE WHEN is_culprit THEN device_id END AS culprit_device_id,    -- its NPU number
    stage AS culprit_stage,    -- its pipeline stage, or the heaviest one
    cost_ns,                   -- as in job_causes: the longest that any rank waits because of this; NULL if nothing holds the job up
    concat_ws(' ', sentences(check_id || '.message', facts), sentences('job', job_facts)) AS message  -- the verdict in words
FROM judged
ORDER BY start_ns, job_id
