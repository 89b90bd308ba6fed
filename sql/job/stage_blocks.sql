-- One row per job with a pipeline, stage and block of the model: what the block takes, and how much more than on the lightest stage.
-- version: 1
-- grain: job_id, stage, block
WITH device_steps AS (
    SELECT
        m.job_id,
        m.stage,
        b.*
    FROM member_stages AS m
    INNER JOIN blocks AS b USING (capture_id, device_id)
    WHERE m.stage IS NOT NULL AND b.step_id IS NOT NULL
),

stages AS (
    SELECT
        job_id,
        stage,
        count(DISTINCT row(capture_id, device_id, step_id)) AS steps,
        first_value(stage) OVER (PARTITION BY job_id ORDER BY sum(kernel_ns - exchange_ns) / steps, stage) AS lightest
    FROM device_steps
    GROUP BY job_id, stage
    QUALIFY count(*) OVER (PARTITION BY job_id) > 1
),

means AS (
    SELECT
        s.job_id,
        s.stage,
        s.lightest,
        d.block,
        CAST(sum(d.kernel_ns - d.exchange_ns) / s.steps AS BIGINT) AS kernel_ns
    FROM stages AS s
    INNER JOIN device_steps AS d USING (job_id, stage)
    GROUP BY s.job_id, s.stage, s.lightest, s.steps, d.block
),

-- A block that only the lightest stage has counts against the others.
all_blocks AS (
    SELECT
        s.job_id,
        s.stage,
        s.lightest,
        b.block,
        coalesce(m.kernel_ns, 0) AS kernel_ns
    FROM stages AS s
    INNER JOIN (SELECT DISTINCT job_id, block FROM means) AS b ON s.job_id = b.job_id
    LEFT JOIN means AS m ON s.job_id = m.job_id AND s.stage = m.stage AND b.block IS NOT DISTINCT FROM m.block
)

SELECT
    job_id,     -- its row in jobs
    stage,      -- pipeline stage, from 0
    block,      -- as in kernel_parts
    kernel_ns,  -- its computing kernels in one step, as a mean over the stage's ranks
    kernel_ns - max(if(stage = lightest, kernel_ns, NULL)) OVER (PARTITION BY job_id, block) AS excess_ns  -- over the stage that computes least
FROM all_blocks
