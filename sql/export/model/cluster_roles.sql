-- One row per job, pipeline stage and role of a communication group, as a mean over the stage's ranks and steps.
-- version: 1
-- grain: job_id, stage, role
WITH traffic AS (
    SELECT
        capture_id,
        op_uid,
        sum(size_bytes) AS size_bytes
    FROM comm_traffic
    GROUP BY capture_id, op_uid
),

roles AS (
    SELECT
        job_id,
        group_name,
        min(role) AS role,
        max(size) AS size
    FROM comm_groups
    GROUP BY job_id, group_name
),

stage_steps AS (
    SELECT
        job_id,
        stage,
        sum(steps) AS steps
    FROM cluster_ranks
    GROUP BY job_id, stage
),

calls AS (
    SELECT
        w.job_id,
        r.stage,
        coalesce(g.role, w.group_name) AS role,
        g.size,
        o.kind,
        coalesce(o.size_bytes, t.size_bytes) AS size_bytes,
        w.duration_ns,
        w.wait_ns,
        o.covered_ns
    FROM comm_waits AS w
    INNER JOIN cluster_ranks AS r USING (capture_id, device_id)
    INNER JOIN covered_calls AS o USING (capture_id, op_uid)
    LEFT JOIN traffic AS t USING (capture_id, op_uid)
    LEFT JOIN roles AS g ON w.job_id = g.job_id AND w.group_name = g.group_name
    WHERE w.step_id IS NOT NULL
)

SELECT
    c.job_id,
    c.stage,
    c.role,
    max(c.size) AS ranks,
    string_agg(DISTINCT c.kind, ', ' ORDER BY c.kind) AS kinds,
    count(*) / s.steps AS calls,
    CAST(sum(c.size_bytes) / s.steps AS BIGINT) AS size_bytes,
    CAST(sum(c.duration_ns) / s.steps AS BIGINT) AS duration_ns,
    CAST(sum(c.wait_ns) / s.steps AS BIGINT) AS wait_ns,
    sum(c.covered_ns) / nullif(sum(c.duration_ns), 0) AS overlap_share
FROM calls AS c
INNER JOIN stage_steps AS s ON c.job_id = s.job_id AND c.stage IS NOT DISTINCT FROM s.stage
GROUP BY c.job_id, c.stage, c.role, s.steps
