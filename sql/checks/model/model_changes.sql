-- One row per change of durations by which the remedies for eager decode steps and for uneven experts are replayed.
-- version: 1
-- grain: none
-- into: changes
WITH fired AS (
    SELECT DISTINCT
        r.check_id,
        c.job_id
    FROM check_results AS r
    INNER JOIN captures AS c ON r.capture_id = c.capture_id
    WHERE r.check_id IN ('eager_decode', 'uneven_experts') AND r.lacks IS NULL AND r.is_clean IS NOT TRUE
),

replayed_layers AS MATERIALIZED (
    SELECT
        f.check_id,
        l.*,
        avg(l.expert_ns) OVER (PARTITION BY f.check_id, s.job_id, s.stage, l.step_id, l.phase, l.microbatch, l.layer)
        / nullif(l.expert_ns, 0) AS expert_scale
    FROM fired AS f
    INNER JOIN stragglers AS s ON f.job_id = s.job_id
    INNER JOIN replayed_steps AS r ON f.job_id = r.job_id
    INNER JOIN layers AS l ON s.capture_id = l.capture_id AND s.device_id = l.device_id AND r.step_id = l.step_id
    WHERE
        f.check_id = 'uneven_experts'
        OR (l.capture_id, l.device_id, l.step_id) IN (SELECT (e.capture_id, e.device_id, e.step_id) FROM eager_steps AS e)
)

SELECT
    l.check_id,
    l.capture_id,
    l.device_id,
    if(l.check_id = 'eager_decode', 'launch', 'kernel') AS target,
    p.task_uid AS uid,
    if(l.check_id = 'eager_decode', 0, l.expert_scale) AS scale
FROM replayed_layers AS l
INNER JOIN kernel_parts AS p
    ON l.capture_id = p.capture_id AND l.device_id = p.device_id AND l.pass_id = p.pass_id AND l.layer = p.layer AND l.phase = p.phase
INNER JOIN kernels AS k ON p.capture_id = k.capture_id AND p.task_uid = k.task_uid
WHERE l.check_id = 'eager_decode' OR (k.role IN ('grouped_matmul', 'fused_experts') AND l.expert_scale IS NOT NULL)
