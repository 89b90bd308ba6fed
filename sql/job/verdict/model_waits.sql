-- One row per communication call whose wait comes from how the model is split: a pipeline's bubble, or uneven experts.
-- version: 1
-- grain: capture_id, op_uid
-- scope: private
-- The last stage sits out the draining of the pipeline in the call that sums the tied embeddings.
WITH pipeline_groups AS (
    SELECT
        g.capture_id,
        g.device_id,
        g.group_name
    FROM member_groups AS g
    INNER JOIN member_stages AS m ON g.member = m.member
    WHERE coalesce(starts_with(g.role, 'pp') OR ends_with(g.role, 'embd'), g.is_p2p AND m.stage IS NOT NULL)
),

expert_layers AS MATERIALIZED (
    SELECT
        capture_id,
        device_id,
        start_ns,
        end_ns,
        expert_ns
    FROM (SELECT *, start_ns + duration_ns AS end_ns FROM layers) AS l
    WHERE expert_ns IS NOT NULL
),

-- A dispatch comes before the experts of its layer.
expert_calls AS MATERIALIZED (
    SELECT
        w.*,
        m.member,
        l.expert_ns
    FROM call_waits AS w
    ASOF INNER JOIN expert_layers AS l ON w.capture_id = l.capture_id AND w.device_id = l.device_id AND w.start_ns >= l.start_ns
    INNER JOIN member_stages AS m ON w.capture_id = m.capture_id AND w.device_id = m.device_id
    WHERE w.meeting_id IS NOT NULL AND w.start_ns <= l.end_ns + (l.end_ns - l.start_ns) AND w.name NOT ILIKE '%dispatch%'
),

waits AS (
    SELECT w.job_id, w.capture_id, w.rank, w.device_id, w.op_uid, 'bubble' AS cause
    FROM call_waits AS w
    SEMI JOIN pipeline_groups AS g ON w.capture_id = g.capture_id AND w.device_id = g.device_id AND w.group_name = g.group_name
    WHERE w.wait_ns > 0
    UNION ALL
    SELECT w.job_id, w.capture_id, w.rank, w.device_id, w.op_uid, 'uneven_experts' AS cause
    FROM expert_calls AS w
    INNER JOIN expert_calls AS l ON w.meeting_id = l.meeting_id AND w.last_member = l.member
    WHERE
        w.wait_ns > 0
        AND l.expert_ns - w.expert_ns >= greatest(threshold('explained_share') * w.wait_ns, threshold('uneven_experts_share') * w.expert_ns)
)

SELECT * FROM waits
QUALIFY row_number() OVER (PARTITION BY capture_id, op_uid ORDER BY cause DESC) = 1
