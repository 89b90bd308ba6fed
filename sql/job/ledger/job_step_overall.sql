-- One row per row of `step_overall`, with the waiting, bubble and transfer of the final ledger.
-- version: 1
-- grain: capture_id, device_id, step_id
-- replaces: step_overall by device_id, step_id
-- Ring attention and expert parallelism send and receive too, but their waiting is no bubble.
WITH pipeline_calls AS (
    SELECT
        o.capture_id,
        o.op_uid,
        coalesce(NOT regexp_matches(g.role, '^(cp|tp|ep|exp)'), TRUE) AS is_pipeline
    FROM comm_ops AS o
    INNER JOIN member_groups AS g
        ON
            o.capture_id = g.capture_id AND o.device_id = g.device_id
            AND group_key(o.group_hash, o.group_name, o.name) = g.group_key
    WHERE o.is_p2p
),

bubbles AS (
    SELECT
        s.capture_id,
        s.device_id,
        s.step_id,
        split_part_ns(
            sum(if(s.kind = 'peer_wait', s.duration_ns, 0)), sum(if(s.kind = 'communication', s.duration_ns, 0))
        ) AS bubble_ns
    FROM call_stretches AS s
    INNER JOIN pipeline_calls AS c ON s.capture_id = c.capture_id AND s.op_uid = c.op_uid
    WHERE c.is_pipeline
    GROUP BY s.capture_id, s.device_id, s.step_id
),

-- A device whose calls are unknown keeps the framework's figure.
corrected AS (
    SELECT
        o.*,
        CASE
            WHEN b.step_id IS NOT NULL THEN b.bubble_ns
            WHEN o.capture_id IN (SELECT c.capture_id FROM pipeline_calls AS c) THEN 0
            ELSE o.bubble_ns
        END AS waited_ns
    FROM step_overall AS o
    LEFT JOIN bubbles AS b ON o.capture_id = b.capture_id AND o.device_id = b.device_id AND o.step_id = b.step_id
)

SELECT o.* EXCLUDE (waited_ns) REPLACE (
    CAST(o.waited_ns AS BIGINT) AS bubble_ns,
    CAST(o.stage_ns + coalesce(o.bubble_ns, 0) - coalesce(o.waited_ns, 0) AS BIGINT) AS stage_ns,
    CAST(if(o.unsplit_ns IS NULL, NULL, split_part_ns(l.wait_ns, l.unsplit_ns)) AS BIGINT) AS wait_ns,
    CAST(if(o.unsplit_ns IS NULL, NULL, split_part_ns(l.transmit_ns, l.unsplit_ns)) AS BIGINT) AS transmit_ns,
    CAST(if(o.unsplit_ns IS NULL, NULL, coalesce(l.unsplit_ns, 0)) AS BIGINT) AS unsplit_ns
)
FROM corrected AS o
LEFT JOIN ledger_sums(call_stretches) AS l ON o.capture_id = l.capture_id AND o.device_id = l.device_id AND o.step_id = l.step_id
