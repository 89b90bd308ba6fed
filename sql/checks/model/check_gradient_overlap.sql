-- Are the gradients reduced only after the backward pass, when nothing is left to hide the transfer?
-- version: 1
-- grain: none
-- into: faults
WITH training_steps AS (
    SELECT
        capture_id,
        device_id,
        step_id,
        max(end_ns) FILTER (phase = 'backward') AS backward_end_ns,
        max(end_ns) FILTER (phase = 'optimizer') AS update_end_ns
    FROM blocks
    GROUP BY capture_id, device_id, step_id
    HAVING backward_end_ns IS NOT NULL
),

-- Groups for tensors, stages, experts and tied embeddings reduce other things, or cannot do so earlier.
reductions AS (
    SELECT
        w.capture_id,
        w.device_id,
        w.step_id,
        w.op_uid,
        w.meeting_id,
        w.start_ns >= s.backward_end_ns AS is_late,
        -- The loss and the gradients' norm are reduced too, but are single numbers.
        coalesce(c.moved_bytes >= threshold('gradient_bytes'), 100 * w.transmit_ns >= max(w.transmit_ns) OVER own) AS is_large
    FROM training_steps AS s
    INNER JOIN comm_waits AS w ON s.capture_id = w.capture_id AND s.device_id = w.device_id AND s.step_id = w.step_id
    INNER JOIN exposed_calls AS c ON w.capture_id = c.capture_id AND w.op_uid = c.op_uid
    WHERE
        c.kind IN ('allReduce', 'reduceScatter') AND (w.start_ns > s.update_end_ns) IS NOT TRUE
        AND NOT EXISTS (
            SELECT 1 FROM comm_groups AS g
            WHERE
                g.job_id = w.job_id AND g.group_name = w.group_name
                AND NOT regexp_matches(g.role, '^(intra_|inter_|ep_)?dp|^default_group')
        )
    WINDOW own AS (PARTITION BY w.capture_id, w.device_id)
),

-- If the first bucket begins in time, the program overlaps them, and the others are only queued behind it.
late_starts AS (
    SELECT * FROM reductions
    WHERE is_large
    QUALIFY bool_and(is_late) OVER (PARTITION BY capture_id, device_id, step_id)
),

-- A rank whose kernels were not kept makes the same calls as its peers.
late_reductions AS (
    SELECT
        capture_id,
        c.device_id,
        op_uid,
        c.transfer_ns
    FROM exposed_calls AS c
    INNER JOIN comm_waits AS w USING (capture_id, op_uid)
    WHERE
        c.transfer_ns > 0 AND (
            (capture_id, op_uid) IN (SELECT (l.capture_id, l.op_uid) FROM late_starts AS l)
            OR w.meeting_id IN (SELECT l.meeting_id FROM late_starts AS l)
        )
),

megatron_users AS (
    SELECT DISTINCT capture_id FROM settings
    WHERE name = 'pipeline_model_parallel_size'
)

SELECT
    d.capture_id,
    d.device_id,
    'gradient_overlap' AS check_id,
    CASE WHEN coalesce(d.transmit_ns, 0) = 0 THEN d.needs_transfers END AS lacks,
    r.op_uid,
    r.transfer_ns AS cost_ns,
    threshold('device_wait_share') * d.run_ns AS min_ns,
    -- A retry or a slow link is the better explanation of a call.
    TRUE AS is_general,
    json_object(if(m.capture_id IS NULL, 'any_framework', 'megatron'), TRUE)::VARCHAR AS facts
FROM checked_devices AS d
LEFT JOIN megatron_users AS m ON d.capture_id = m.capture_id
LEFT JOIN late_reductions AS r ON d.capture_id = r.capture_id AND d.device_id = r.device_id
WHERE r.op_uid IS NOT NULL OR (d.capture_id, d.device_id) IN (SELECT (s.capture_id, s.device_id) FROM training_steps AS s)
