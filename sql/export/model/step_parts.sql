-- One row per job and step: where its time went, as the mean of the job's devices. Devices without kernels count only
-- where no other has the step, so that the parts add up.
-- version: 1
-- grain: job_id, step_id
WITH device_steps AS (
    SELECT
        c.job_id,
        step_id,
        s.kind,
        s.tokens,
        s.replayed_share,
        s.duration_ns,
        o.e2e_ns,
        o.computing_ns,
        o.uncovered_ns,
        o.wait_ns,
        o.transmit_ns,
        o.free_ns
    FROM steps AS s
    INNER JOIN captures AS c USING (capture_id)
    LEFT JOIN step_overall AS o USING (capture_id, device_id, step_id)
    QUALIFY o.computing_ns IS NOT NULL OR count(o.computing_ns) OVER (PARTITION BY c.job_id, step_id) = 0
)

SELECT
    job_id,
    step_id,
    count(*) AS devices,
    string_agg(DISTINCT kind, '/' ORDER BY kind) AS kind,
    quantile_disc(tokens, 0.5) AS tokens,
    avg(replayed_share) AS replayed_share,
    avg(duration_ns) AS marked_ns,
    avg(e2e_ns) AS e2e_ns,
    avg(computing_ns) AS computing_ns,
    avg(uncovered_ns) AS uncovered_ns,
    CASE WHEN count(wait_ns) = count(*) THEN avg(wait_ns) END AS wait_ns,
    CASE WHEN count(transmit_ns) = count(*) THEN avg(transmit_ns) END AS transmit_ns,
    avg(free_ns) AS free_ns
FROM device_steps
GROUP BY job_id, step_id
