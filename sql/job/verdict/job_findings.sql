-- One row per thing that holds up a job, with the columns of `findings`. The waits are already in the costs of each
-- rank's own findings, so the time stands in the message only.
-- version: 1
-- grain: none
-- scope: private
SELECT
    c.capture_id,
    c.rank,
    c.device_id,
    CASE
        WHEN starts_with(c.verdict, 'slow_') THEN 'slow_rank'
        WHEN c.verdict = 'stall' THEN 'rank_stall'
        WHEN c.verdict = 'not_captured' THEN 'missing_rank'
        ELSE c.verdict
    END AS check_id,
    CASE
        WHEN c.verdict = 'late_start' THEN 'low'
        WHEN c.share >= 0.1 THEN 'high'
        ELSE 'medium'
    END AS severity,
    NULL::BIGINT AS cost_ns,
    NULL::DOUBLE AS share,
    coalesce(c.culprit, c.job_id) AS place,
    c.message,
    CASE
        WHEN c.verdict = 'slow_compute' THEN say(
            o.lang, 'Compare its kernels with a peer''s. If shapes differ, balance the data; if not, check the card''s clock and cooling.',
            '与同级 rank 对比 kernel：shape 不同则均衡数据；相同则检查该卡的频率与散热。'
        )
        WHEN c.verdict = 'slow_host' THEN say(
            o.lang, 'Read its idle_gaps, and look for CPU contention, core binding and slow data loading on that host.',
            '查看其 idle_gaps，并排查该主机的 CPU 争用、绑核与数据加载。'
        )
        WHEN c.verdict = 'slow_link' THEN say(
            o.lang, 'Find the slow links in comm_links, and check their ports, cables and error counters.',
            '在 comm_links 中找出慢链路，检查端口、线缆与错误计数。'
        )
        WHEN c.verdict = 'stall' THEN say(
            o.lang, 'Read its idle_gaps in that step: garbage collection, a checkpoint or a compilation are usual.',
            '查看该 step 的 idle_gaps：常见原因是垃圾回收、保存检查点或编译。'
        )
        WHEN c.verdict = 'late_start' THEN say(
            o.lang, 'Leave out the first step, or put a barrier and a warm-up step before profiling.',
            '忽略第一个 step，或在采集前加入 barrier 与预热 step。'
        )
        WHEN c.verdict = 'stage_imbalance' THEN say(
            o.lang, 'Move layers from that stage to a lighter one.', '把该 stage 的部分层移到较轻的 stage。'
        )
        ELSE say(o.lang, 'Profile every rank of the group, and analyse them together.', '采集通信组的所有 rank 并一起分析。')
    END AS remedy,
    format(CASE
        WHEN c.verdict = 'slow_link'
            THEN 'FROM comm_links WHERE job_id = ''{}'' AND transport <> ''LOCAL'' ORDER BY duration_ns DESC LIMIT 20'
        WHEN c.verdict IN ('stall', 'late_start', 'not_captured')
            THEN 'SELECT rank, name, step_id, wait_ns, last_rank FROM comm_waits WHERE job_id = ''{}'' AND last_rank '
            || coalesce('= ' || CASE WHEN c.has_culprit THEN c.rank END, 'IS NULL') || ' ORDER BY wait_ns DESC NULLS LAST LIMIT 20'
        ELSE
            'SELECT stage, rank, device_id, sum(computing_ns) AS computing_ns, sum(free_ns + margin_ns) AS idle_ns, sum(uncovered_ns) AS uncovered_ns '
            || 'FROM rank_steps WHERE job_id = ''{}'' GROUP BY ALL ORDER BY uncovered_ns'
    END, c.job_id) AS evidence_sql
FROM job_causes AS c
CROSS JOIN params AS o
ORDER BY c.job_id, c.place
