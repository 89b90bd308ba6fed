-- One row per change of durations by which a finding's remedy is replayed.
-- version: 1
-- grain: none
-- into: changes
WITH group_scales AS (
    SELECT
        capture_id,
        device_id,
        group_id,
        f.check_id,
        -- A fault may concern only some kernels of a group. Its gain is spread over them all.
        greatest(0, 1 - sum(f.spared_ns) / nullif(any_value(g.total_ns), 0)) AS kernel_scale,
        1 - sum(f.spared_launches) / any_value(g.runs) AS launch_scale
    FROM counted_faults AS f
    INNER JOIN kernel_groups AS g USING (capture_id, device_id, group_id)
    WHERE f.spared_ns IS NOT NULL
    GROUP BY capture_id, device_id, group_id, f.check_id
),

kernel_scales AS MATERIALIZED (
    SELECT
        s.*,
        k.task_uid
    FROM kernels AS k
    INNER JOIN group_scales AS s ON k.capture_id = s.capture_id AND k.device_id = s.device_id AND kernel_group_id(k) = s.group_id
    WHERE k.step_id IS NULL OR k.step_id IN (SELECT r.step_id FROM replayed_steps AS r)
),

whole_device_remedies (check_id, target, cause, scale) AS (
    VALUES
    ('gc', 'host', 'gc', 0),
    ('dataloader', 'host', 'dataloader', 0),
    ('compile', 'host', 'compile', 0),
    ('allocator', 'host', 'allocation', 0),
    ('synchronization', 'host', 'synchronize', 0),
    ('host_bound', 'host', 'operator', 0.5),
    ('queued_idle', 'queued', NULL, 0)
),

stalled_steps AS (
    SELECT DISTINCT
        w.cause_id,
        o.step_id
    FROM wait_causes AS w
    INNER JOIN comm_ops AS o USING (capture_id, op_uid)
    WHERE w.cause = 'rank_stall'
),

stage_times AS (
    SELECT
        job_id,
        stage,
        avg(computing_ns) AS computing_ns
    FROM rank_steps
    SEMI JOIN (SELECT * FROM job_causes WHERE verdict = 'stage_imbalance') AS c USING (job_id)
    WHERE stage IS NOT NULL AND computing_ns > 0
    GROUP BY job_id, stage
),

stage_scales AS (
    SELECT
        job_id,
        stage,
        avg(computing_ns) OVER (PARTITION BY job_id) / computing_ns AS scale
    FROM stage_times
)

SELECT check_id, capture_id, device_id, 'kernel' AS target, task_uid AS uid, kernel_scale AS scale
FROM kernel_scales
UNION ALL BY NAME
SELECT check_id, capture_id, device_id, 'launch' AS target, task_uid AS uid, launch_scale AS scale
FROM kernel_scales
WHERE launch_scale < 1
UNION ALL BY NAME
SELECT f.check_id, capture_id, f.device_id, 'transfer' AS target, op_uid AS uid, greatest(0, 1 - f.spared_ns / c.transmit_ns) AS scale
FROM counted_faults AS f
INNER JOIN exposed_calls AS c USING (capture_id, op_uid)
WHERE f.spared_ns IS NOT NULL AND c.transmit_ns > 0
UNION ALL BY NAME
SELECT r.check_id, capture_id, device_id, 'transfer' AS target, op_uid AS uid, 0.5 AS scale
FROM comm_ops AS o
INNER JOIN check_data_transfer AS r USING (capture_id, device_id)
ANTI JOIN counted_faults USING (capture_id, device_id, op_uid)
WHERE NOT r.is_clean AND (o.step_id IS NULL OR o.step_id IN (SELECT s.step_id FROM replayed_steps AS s))
UNION ALL BY NAME
-- A fix of the program reaches every rank, whether or not its device was seen to wait.
SELECT i.*, d.capture_id, d.device_id
FROM whole_device_remedies AS i
CROSS JOIN checked_devices AS d
WHERE (i.check_id, d.job_id) IN (
    SELECT (r.check_id, c.job_id)
    FROM check_results AS r
    INNER JOIN captures AS c ON r.capture_id = c.capture_id
    WHERE r.lacks IS NULL AND NOT r.is_clean AND r.facts IS NOT NULL
)
UNION ALL BY NAME
-- Without a scale, the rank becomes as fast as its peers.
SELECT check_id, capture_id, device_id, if(verdict = 'slow_compute', 'kernel', 'host') AS target
FROM job_causes
WHERE verdict IN ('slow_compute', 'slow_host') AND check_id = 'slow_rank'
UNION ALL BY NAME
SELECT c.check_id, c.capture_id, c.device_id, unnest(['kernel', 'host']) AS target, s.step_id
FROM job_causes AS c
INNER JOIN stalled_steps AS s ON c.cause_id = s.cause_id
UNION ALL BY NAME
SELECT 'stage_imbalance' AS check_id, r.capture_id, r.device_id, 'kernel' AS target, s.scale
FROM stragglers AS r
INNER JOIN stage_scales AS s USING (job_id, stage)
