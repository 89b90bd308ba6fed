-- One row per job: how it is split over its ranks. The framework's sizes decide, else those of the groups.
-- version: 1
-- grain: job_id
WITH stated AS (
    SELECT
        c.job_id,
        max(TRY_CAST(s.value AS BIGINT)) FILTER (s.name = 'tensor_model_parallel_size') AS tp,
        max(TRY_CAST(s.value AS BIGINT)) FILTER (s.name = 'pipeline_model_parallel_size') AS pp,
        max(TRY_CAST(s.value AS BIGINT)) FILTER (s.name = 'data_parallel_size') AS dp,
        max(TRY_CAST(s.value AS BIGINT)) FILTER (s.name = 'expert_model_parallel_size') AS ep,
        max(TRY_CAST(s.value AS BIGINT)) FILTER (s.name = 'context_parallel_size') AS cp
    FROM settings AS s
    INNER JOIN captures AS c USING (capture_id)
    WHERE s.scope = 'parallelism'
    GROUP BY c.job_id
),

grouped AS (
    SELECT
        c.job_id,
        max(m.local_rank + 1) FILTER (m.role = 'tp') AS tp,
        max(m.local_rank + 1) FILTER (m.role = 'pp') AS pp,
        max(m.local_rank + 1) FILTER (m.role = 'dp') AS dp,
        max(m.local_rank + 1) FILTER (m.role IN ('ep', 'exp')) AS ep,
        max(m.local_rank + 1) FILTER (m.role = 'cp') AS cp
    FROM group_members AS m
    INNER JOIN captures AS c USING (capture_id)
    GROUP BY c.job_id
),

depths AS (
    SELECT
        c.job_id,
        max(l.microbatch) + 1 AS microbatches
    FROM layers AS l
    INNER JOIN captures AS c USING (capture_id)
    GROUP BY c.job_id
)

SELECT
    j.job_id,
    j.ranks_loaded,
    j.ranks_expected,
    j.hosts,
    coalesce(s.tp, g.tp) AS tp,
    coalesce(s.pp, g.pp, j.stages) AS pp,
    coalesce(s.dp, g.dp) AS dp,
    coalesce(s.ep, g.ep) AS ep,
    coalesce(s.cp, g.cp) AS cp,
    d.microbatches,
    even_bubble_share(coalesce(s.pp, g.pp, j.stages), d.microbatches) AS even_bubble_share,
    j.verdict,
    j.culprit_rank,
    j.culprit_stage,
    j.message
FROM jobs AS j
LEFT JOIN stated AS s USING (job_id)
LEFT JOIN grouped AS g USING (job_id)
LEFT JOIN depths AS d USING (job_id)
