-- One row per job of several ranks and thing that holds it up, with its words. `place` 1 is the job's verdict.
-- version: 1
-- grain: job_id, place
-- scope: private
WITH ranks AS (
    SELECT
        s.*,
        f.absent_ns,
        p.member,
        CASE
            WHEN s.rank IS NULL THEN say(o.lang, 'Device ', '设备 ') || s.device_id || coalesce(' (' || s.host || ')', '')
            ELSE 'Rank ' || s.rank
        END AS who
    FROM stragglers AS s
    INNER JOIN job_peers AS p ON s.capture_id = p.capture_id AND s.device_id = p.device_id
    INNER JOIN rank_faults AS f ON p.member = f.member
    CROSS JOIN params AS o
),

stage_steps AS (
    SELECT DISTINCT
        job_id,
        stage,
        step_id,
        step_ns,
        usual_computing_ns
    FROM step_excess
),

-- Only steps that several stages recorded can be compared.
stage_gaps AS (
    SELECT
        *,
        usual_computing_ns - min(usual_computing_ns) OVER (PARTITION BY job_id, step_id) AS gap_ns
    FROM stage_steps
    WHERE stage IS NOT NULL
),

heavy_stages AS (
    SELECT
        job_id,
        stage,
        CAST(sum(gap_ns) AS BIGINT) AS cost_ns
    FROM stage_gaps
    GROUP BY job_id, stage
    HAVING cost_ns >= greatest(1, 0.1 * sum(usual_computing_ns), 0.05 * sum(step_ns))
    QUALIFY row_number() OVER (PARTITION BY job_id ORDER BY cost_ns DESC, stage ASC) = 1
),

spans AS (
    SELECT
        member,
        -- A late start or a stall would otherwise drown all else.
        count(*) * max(usual_step_ns) AS span_ns
    FROM step_excess
    GROUP BY member
),

causes AS (
    SELECT
        job_id,
        reason AS verdict,
        member,
        TRUE AS has_culprit,
        stage,
        cost_ns,
        excess_ns,
        who,
        stall_step_id
    FROM ranks
    WHERE reason IS NOT NULL
    UNION ALL
    SELECT
        h.job_id,
        'stage_imbalance' AS verdict,
        min(r.member) AS member,
        FALSE AS has_culprit,
        h.stage,
        h.cost_ns,
        h.cost_ns AS excess_ns,
        concat(as_names(list_slice(list(r.rank ORDER BY r.rank), 1, 8)), CASE WHEN count(*) > 8 THEN ', ...' END) AS who,
        NULL AS stall_step_id
    FROM heavy_stages AS h
    INNER JOIN ranks AS r ON h.job_id = r.job_id AND h.stage = r.stage
    GROUP BY h.job_id, h.stage, h.cost_ns
    UNION ALL
    SELECT
        r.job_id,
        'not_captured' AS verdict,
        arg_max(r.member, (r.absent_ns, -r.member)) AS member,
        FALSE AS has_culprit,
        NULL AS stage,
        max(r.absent_ns) AS cost_ns,
        max(r.absent_ns) AS excess_ns,
        NULL AS who,
        NULL AS stall_step_id
    FROM ranks AS r
    INNER JOIN spans AS s ON r.member = s.member
    WHERE r.absent_ns >= 0.15 * s.span_ns
    GROUP BY r.job_id
)

SELECT
    c.job_id,
    c.verdict,
    c.has_culprit,
    c.stage,
    c.cost_ns,
    p.capture_id,
    p.device_id,
    p.rank,
    c.cost_ns / s.span_ns AS share,
    CASE WHEN c.has_culprit THEN c.who END AS culprit,
    -- What lasts comes before what happened once.
    row_number() OVER (
        PARTITION BY c.job_id
        ORDER BY starts_with(c.verdict, 'slow_') DESC, c.verdict = 'late_start' ASC, c.cost_ns DESC, c.member ASC, c.verdict ASC
    ) AS place,
    format(CASE
        WHEN c.verdict = 'slow_compute' THEN say(
            o.lang, '{0} holds up the job: its kernels take {1} longer than those of its peers.',
            '{0} 拖慢了整个作业：其 kernel 比同级 rank 多耗时 {1}。'
        )
        WHEN c.verdict = 'slow_host' THEN say(
            o.lang, '{0} holds up the job: its host leaves the device idle {1} longer than its peers do.',
            '{0} 拖慢了整个作业：其 Host 使设备比同级 rank 多空闲 {1}。'
        )
        WHEN c.verdict = 'slow_link' THEN say(
            o.lang, '{0} holds up the job: its links take {1} longer than those of its peers for the same bytes.',
            '{0} 拖慢了整个作业：传输同样的数据，其链路比同级 rank 多耗时 {1}。'
        )
        WHEN c.verdict = 'stall' THEN say(
            o.lang, '{0} stalled for {1}, longest in step {2}, while the others waited. It is not slow throughout.',
            '{0} 停顿了 {1}（最长一次在 step {2}），其他 rank 在等待。它并非持续偏慢。'
        )
        WHEN c.verdict = 'late_start' THEN say(
            o.lang, '{0} entered its first call {1} late. That is start skew, as of a late profiler, and not the steady state.',
            '{0} 晚 {1} 进入首次通信。这是启动偏差（如 profiler 启动较晚），不代表稳态。'
        )
        WHEN c.verdict = 'stage_imbalance' THEN say(
            o.lang, 'The pipeline is out of balance: stage {3} (ranks {0}) computes {1} longer than the lightest stage.',
            '流水线不均衡：stage {3}（rank {0}）比最轻的 stage 多计算 {1}。'
        )
        ELSE say(
            o.lang, 'The loaded ranks wait up to {1} for a rank that was not captured.',
            '已加载的 rank 在等待一个未采集的 rank，最多 {1}。'
        )
    END, coalesce(c.who, ''), as_time(c.excess_ns), coalesce(c.stall_step_id, 0), coalesce(c.stage, 0)) AS message
FROM causes AS c
INNER JOIN job_peers AS p ON c.member = p.member
LEFT JOIN spans AS s ON c.member = s.member
CROSS JOIN params AS o
