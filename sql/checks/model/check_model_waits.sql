-- Does the device wait for the pipeline to fill and drain, or for ranks whose experts have more tokens? These are two
-- checks with one rule. What a heavy stage or a slow rank explains is theirs.
-- version: 1
-- grain: capture_id, device_id, check_id
-- into: check_results
WITH shapes AS (
    SELECT
        capture_id,
        device_id,
        max(microbatch) + 1 AS microbatches,
        bool_or(expert_ns IS NOT NULL) AS has_experts
    FROM layers
    GROUP BY capture_id, device_id
),

waits AS (
    SELECT
        capture_id,
        c.device_id,
        c.cause AS check_id,
        sum(e.uncovered_wait_ns)::BIGINT AS wait_ns
    FROM wait_causes AS c
    INNER JOIN comm_waits AS e USING (capture_id, op_uid)
    WHERE c.cause_id IS NULL
    GROUP BY capture_id, c.device_id, c.cause
),

pipelines AS (
    SELECT
        job_id,
        max(size) AS stages
    FROM comm_groups
    WHERE role = 'pp'
    GROUP BY job_id
),

training_devices AS (
    SELECT DISTINCT
        capture_id,
        device_id
    FROM steps
    WHERE kind = 'train'
),

devices_checked AS (
    SELECT
        d.*,
        unnest(['bubble', 'uneven_experts']) AS check_id,
        max(s.microbatches) OVER (PARTITION BY job_id) AS microbatches,
        s.has_experts,
        coalesce(p.stages, j.stages) AS stages,
        j.ranks_loaded,
        bool_or(t.capture_id IS NOT NULL) OVER (PARTITION BY job_id) AS is_training
    FROM checked_devices AS d
    LEFT JOIN shapes AS s USING (capture_id, device_id)
    LEFT JOIN training_devices AS t USING (capture_id, device_id)
    LEFT JOIN jobs AS j USING (job_id)
    LEFT JOIN pipelines AS p USING (job_id)
)

SELECT
    capture_id,
    device_id,
    check_id,
    CASE
        WHEN w.wait_ns IS NOT NULL THEN NULL
        WHEN check_id = 'bubble' THEN if(coalesce(d.wait_ns, 0) = 0, d.needs_transfers, NULL)
        WHEN coalesce(d.ranks_loaded, 1) < 2 THEN 'ranks'
    END AS lacks,
    (w.wait_ns >= threshold('device_wait_share') * d.run_ns) IS NOT TRUE AS is_clean,
    w.wait_ns AS cost_ns,
    if(check_id = 'bubble', 'pipeline', 'experts') AS place,
    json_object(
        'waits', TRUE, 'stages', d.stages, 'microbatches', d.microbatches,
        'even_share', even_bubble_share(d.stages, d.microbatches), if(d.is_training, 'training', 'serving'), TRUE
    ) AS facts,
    ledger_call_evidence(d.this_device, 'kind = ''peer_wait'' AND cause IN ' || sql_values([check_id])
        || ' AND (capture_id, op_uid) IN (SELECT (capture_id, op_uid) FROM wait_causes WHERE cause_id IS NULL)') AS evidence_sql
FROM devices_checked AS d
LEFT JOIN waits AS w USING (capture_id, device_id, check_id)
WHERE w.wait_ns IS NOT NULL OR if(check_id = 'bubble', d.stages > 1, d.has_experts)
