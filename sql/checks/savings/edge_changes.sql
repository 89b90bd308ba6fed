-- One row per check and edge whose length its remedy changes.
-- version: 1
-- grain: check_id, edge
-- scope: private
WITH members AS MATERIALIZED (
    SELECT DISTINCT job_id, capture_id, device_id, stage, member, host_member FROM replay_windows
),

placed AS MATERIALIZED (
    SELECT
        c.* EXCLUDE (capture_id, device_id),
        m.job_id,
        m.stage,
        CASE WHEN c.cause = 'synchronize' THEN 'blocking' WHEN c.target = 'launch' THEN 'host' ELSE c.target END AS work,
        if(c.target IN ('host', 'launch'), m.host_member, m.member) AS member
    FROM (
        SELECT * FROM changes WHERE target <> 'bytes'
        UNION ALL
        SELECT * FROM resized_calls
    ) AS c
    INNER JOIN members AS m ON c.capture_id = m.capture_id AND c.device_id = m.device_id
),

totals AS (
    SELECT c.check_id, c.member, c.work, c.step_id, e.member AS other, sum(e.length_ns) AS total_ns
    FROM (SELECT DISTINCT check_id, job_id, stage, member, work, step_id FROM placed WHERE scale IS NULL) AS c
    INNER JOIN members AS m ON c.job_id = m.job_id AND c.stage IS NOT DISTINCT FROM m.stage
    INNER JOIN (
        SELECT member, work, step_id, sum(length_ns) AS length_ns FROM replay_edges GROUP BY member, work, step_id
    ) AS e ON m.member = e.member AND c.work = e.work
    WHERE c.step_id IS NULL OR c.step_id = e.step_id
    GROUP BY c.check_id, c.member, c.work, c.step_id, e.member
),

peer_scales AS (
    SELECT
        check_id,
        member,
        work,
        step_id,
        median(total_ns) FILTER (other <> member) / nullif(max(total_ns) FILTER (other = member), 0) AS scale
    FROM totals
    GROUP BY check_id, member, work, step_id
),

scaled AS MATERIALIZED (
    SELECT c.* REPLACE (coalesce(c.scale, p.scale) AS scale)
    FROM placed AS c
    LEFT JOIN peer_scales AS p
        ON c.check_id = p.check_id AND c.member = p.member AND c.work = p.work AND c.step_id IS NOT DISTINCT FROM p.step_id
    WHERE coalesce(c.scale, p.scale) >= 0
),

-- What changes a call on one of its ranks changes it on all, so a call is known by its meeting.
changeable AS NOT MATERIALIZED (
    SELECT edge, NULL::BIGINT AS all_node, member, work, cause, step_id, uid FROM replay_edges
    WHERE work NOT IN ('transfer', 'absent')
    UNION ALL
    SELECT NULL AS edge, all_node, member, unnest(['transfer', 'absent']) AS work, NULL AS cause, step_id, uid
    FROM replay_meetings
),

matches AS MATERIALIZED (
    SELECT job_id, check_id, work, edge, all_node, min(scale) AS scale
    FROM (
        SELECT c.job_id, c.check_id, c.work, e.edge, e.all_node, c.scale FROM scaled AS c
        INNER JOIN changeable AS e ON c.member = e.member AND c.work = e.work AND c.uid = e.uid
        WHERE c.step_id IS NULL OR c.step_id = e.step_id
        UNION ALL
        SELECT c.job_id, c.check_id, c.work, e.edge, e.all_node, c.scale FROM scaled AS c
        INNER JOIN changeable AS e ON c.member = e.member AND c.work = e.work
        WHERE c.uid IS NULL AND (c.step_id IS NULL OR c.step_id = e.step_id) AND (c.cause IS NULL OR c.cause = e.cause)
    ) AS found
    GROUP BY job_id, check_id, work, edge, all_node
)

SELECT job_id, check_id, edge, scale FROM matches
WHERE edge IS NOT NULL
UNION ALL
SELECT m.job_id, m.check_id, e.edge, m.scale FROM matches AS m
INNER JOIN replay_edges AS e ON m.work = e.work AND m.all_node = if(e.work = 'absent', e.target, e.source)
