-- One row per thing that holds up a job. `members` are the devices at fault; an absent rank is none of them.
-- version: 1
-- grain: cause_id
-- scope: private
WITH stage_steps AS (
    SELECT DISTINCT
        job_id,
        stage,
        step_id,
        step_ns,
        usual_computing_ns,
        usual_computing_ns - min(usual_computing_ns) OVER (PARTITION BY job_id, step_id) AS gap_ns
    FROM step_excess
    WHERE stage IS NOT NULL
),

heavy_stages AS (
    SELECT
        job_id,
        stage,
        sum(gap_ns)::BIGINT AS excess_ns
    FROM stage_steps
    GROUP BY job_id, stage
    HAVING excess_ns >= greatest(
        1, threshold('stage_imbalance_share') * sum(usual_computing_ns), threshold('stage_imbalance_step_share') * sum(step_ns)
    )
    QUALIFY row_number() OVER (PARTITION BY job_id ORDER BY excess_ns DESC, stage ASC) = 1
),

expert_loads AS (
    SELECT
        m.member,
        sum(l.expert_ns) - low_median(sum(l.expert_ns)) OVER (PARTITION BY m.job_id, m.stage) AS excess_ns
    FROM layers AS l
    INNER JOIN member_stages AS m ON l.capture_id = m.capture_id AND l.device_id = m.device_id
    WHERE l.step_id IS NOT NULL
    GROUP BY m.member, m.job_id, m.stage
),

ranks AS (
    SELECT
        f.*,
        m.job_id,
        m.stage,
        -- The length of its steps, had there been no late start or stall, which would hide every other wait.
        (SELECT sum(e.usual_step_ns) FROM step_excess AS e WHERE e.member = f.member) AS usual_ns
    FROM rank_faults AS f
    INNER JOIN member_stages AS m ON f.member = m.member
),

causes AS (
    SELECT
        job_id,
        reason AS verdict,
        [member] AS members,
        stage,
        excess_ns,
        stall_steps
    FROM ranks
    WHERE reason <> 'late_start'
    UNION ALL
    SELECT job_id, 'late_start' AS verdict, [member] AS members, stage, start_skew_ns AS excess_ns, NULL AS stall_steps
    FROM ranks
    WHERE start_skew_ns IS NOT NULL
    UNION ALL
    SELECT h.job_id, 'stage_imbalance' AS verdict, list(r.member ORDER BY r.member) AS members, h.stage, h.excess_ns, NULL AS stall_steps
    FROM heavy_stages AS h
    INNER JOIN ranks AS r ON h.job_id = r.job_id AND h.stage = r.stage
    GROUP BY h.job_id, h.stage, h.excess_ns
    UNION ALL
    SELECT DISTINCT job_id, 'not_captured' AS verdict, NULL AS members, NULL AS stage, NULL AS excess_ns, NULL AS stall_steps
    FROM ranks
    WHERE absent_ns >= threshold('missing_rank_share') * usual_ns AND absent_ns > 0
)

SELECT
    c.*,
    row_number() OVER (ORDER BY c.job_id, c.verdict, c.members) AS cause_id,
    CASE
        WHEN c.verdict = 'slow_compute' AND e.excess_ns >= threshold('expert_excess_share') * c.excess_ns THEN 'uneven_experts'
        WHEN starts_with(c.verdict, 'slow_') THEN 'slow_rank'
        WHEN c.verdict = 'stall' THEN 'rank_stall'
        WHEN c.verdict = 'not_captured' THEN 'missing_rank'
        ELSE c.verdict
    END AS check_id
FROM causes AS c
LEFT JOIN expert_loads AS e ON c.members[1] = e.member
