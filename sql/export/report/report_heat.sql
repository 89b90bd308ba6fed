-- One row per cell of a job's heat map: how much longer than the middle rank of its stage a rank computed or idled in
-- a step, which is what the others wait for. A cell of several ranks or steps shows its worst, so that one slow
-- rank stays visible.
-- version: 2
-- grain: job, y, x
WITH times AS (
    SELECT
        s.job_id,
        s.capture_id,
        s.rank,
        s.device_id,
        s.step_id,
        s.e2e_ns - s.uncovered_ns - quantile_disc(s.e2e_ns - s.uncovered_ns, 0.5) OVER peers AS excess_ns,
        excess_ns / median(s.e2e_ns) OVER (PARTITION BY s.job_id) AS share,
        dense_rank() OVER (PARTITION BY s.job_id ORDER BY s.rank, s.capture_id, s.device_id) - 1 AS rank_at,
        dense_rank() OVER (PARTITION BY s.job_id ORDER BY s.step_id) - 1 AS step_at
    FROM rank_steps AS s
    SEMI JOIN report_jobs AS j ON s.job_id = j.job_id
    WHERE s.e2e_ns > 0 AND s.computing_ns IS NOT NULL
    WINDOW peers AS (PARTITION BY s.job_id, s.stage, s.step_id)
),

sized AS (
    SELECT
        *,
        max(rank_at) OVER (PARTITION BY job_id) // 128 + 1 AS ranks_per_cell,
        max(step_at) OVER (PARTITION BY job_id) // 20 + 1 AS steps_per_cell,
        rank_at // ranks_per_cell AS x,
        step_at // steps_per_cell AS y
    FROM times
),

worst AS (
    SELECT
        *,
        min(coalesce(rank, rank_at)) OVER (PARTITION BY job_id, x) AS x_label,
        min(step_id) OVER (PARTITION BY job_id, y) AS y_label
    FROM sized
    QUALIFY row_number() OVER (PARTITION BY job_id, x, y ORDER BY share DESC, rank_at ASC, step_at ASC) = 1
)

SELECT
    j.position AS job,
    w.y,
    w.x,
    w.x_label,
    w.y_label,
    d.device,
    w.rank,
    w.step_id AS step,
    w.excess_ns,
    w.share,
    w.ranks_per_cell,
    w.steps_per_cell
FROM worst AS w
INNER JOIN report_jobs AS j USING (job_id)
LEFT JOIN report_devices AS d USING (capture_id, device_id)
