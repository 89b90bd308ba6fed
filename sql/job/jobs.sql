-- One row per job, that is, per set of ranks recorded at the same time: what holds it up, or that nothing does.
-- version: 1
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
        o.lang,
        coalesce(c.verdict, CASE
            WHEN l.ranks_loaded <= 1 THEN 'single_rank'
            WHEN l.ranks_compared = 0 THEN 'no_shared_calls'
            ELSE 'balanced'
        END) AS code,
        c.* EXCLUDE (job_id)
    FROM loaded AS l
    LEFT JOIN job_causes AS c ON l.job_id = c.job_id AND c.place = 1
    CROSS JOIN params AS o
)

SELECT
    job_id,                                                        -- as in captures: its start in UTC, and a hash
    start_ns,                                                      -- start of the first recording, ns since the epoch
    end_ns,                                                        -- end of the last
    hosts,                                                         -- number of machines; NULL if none is named
    stages,                                                        -- number of pipeline stages loaded; NULL if it shows none
    ranks_loaded,                                                  -- devices in this result
    ranks_expected,                                                -- its size; a lower bound without the framework's metadata
    code AS verdict,                                               -- a reason of stragglers, or stage_imbalance, not_captured, balanced, no_shared_calls, single_rank
    CASE WHEN has_culprit THEN rank END AS culprit_rank,           -- the rank that the others wait for most
    CASE WHEN has_culprit THEN capture_id END AS culprit_capture_id,  -- its capture
    CASE WHEN has_culprit THEN device_id END AS culprit_device_id,    -- its NPU number
    stage AS culprit_stage,                                        -- its pipeline stage, or the heaviest one
    cost_ns,                                                       -- the time that the job lost to this; NULL if to nothing
    concat_ws(
        ' ',
        CASE
            WHEN code = 'single_rank' THEN say(lang, 'There is no other rank to compare with.', '没有可比较的其他 rank。')
            WHEN code = 'no_shared_calls' THEN say(
                lang, 'The ranks share no communication call, so none can be seen to wait.', '各 rank 没有共同的通信调用，无法判断等待。'
            )
            WHEN code = 'balanced' THEN say(lang, 'No loaded rank holds up the others.', '已加载的 rank 中没有慢卡。')
            ELSE message
        END,
        CASE WHEN slow_ranks > 1 THEN format(say(lang, '{} ranks are slow in all.', '共有 {} 个慢卡。'), slow_ranks) END,
        CASE
            WHEN ranks_loaded < ranks_expected THEN format(
                say(lang, 'The group is incomplete: {} of {} ranks are loaded.', '通信组不完整：已加载 {} 个 rank，共 {} 个。'),
                ranks_loaded, ranks_expected
            )
            WHEN ranks_expected IS NULL AND code = 'balanced' THEN say(
                lang, 'The captures do not say whether the job has more ranks.', '采集数据未说明作业是否还有其他 rank。'
            )
        END
    ) AS message                                                   -- the verdict in words
FROM judged
ORDER BY start_ns, job_id
