-- One row per kernel whose launch by the framework tells its phase or its block.
-- version: 1
-- grain: task_uid
-- scope: private
-- inline: true
WITH updates AS (
    SELECT
        start_ns,
        end_ns
    FROM framework_calls
    WHERE starts_with(name, 'Optimizer.step#')
),

hinted AS (
    SELECT
        w.task_uid,
        CASE WHEN s.is_backward THEN 'backward' WHEN w.issue_ns <= u.end_ns THEN 'optimizer' END AS phase,
        CASE
            WHEN regexp_matches(s.module, '(?i)attention|attn') THEN 'attention'
            WHEN regexp_matches(s.module, '(?i)moe|expert|router') THEN 'moe'
            WHEN regexp_matches(s.module, '(?i)mlp|feedforward') THEN 'mlp'
            WHEN regexp_matches(s.module, '(?i)^(vocabparallel)?embedding') THEN 'embedding'
            WHEN regexp_matches(s.module, '(?i)lmhead|logitsprocessor') THEN 'head'
            WHEN regexp_matches(s.module, '(?i)loss') THEN 'loss'
            WHEN regexp_matches(s.module, '(?i)sampler') THEN 'sampling'
        END AS block
    FROM launch_sources AS s
    INNER JOIN work_launches AS w ON s.call_uid = w.framework_uid
    ASOF LEFT JOIN updates AS u ON w.issue_ns >= u.start_ns
    WHERE w.task_uid IS NOT NULL
)

SELECT * FROM hinted
WHERE phase IS NOT NULL OR block IS NOT NULL
