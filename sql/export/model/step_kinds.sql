-- One row per job and kind of step, over all the job's devices.
-- version: 1
-- grain: job_id, kind
WITH timed_steps AS (
    SELECT
        s.*,
        c.job_id,
        count(*) OVER (PARTITION BY s.capture_id, s.device_id, s.kind) AS steps,
        s.start_ns - lag(s.end_ns) OVER (PARTITION BY s.capture_id, s.device_id ORDER BY s.start_ns) AS gap_ns
    FROM steps AS s
    INNER JOIN captures AS c USING (capture_id)
)

SELECT
    job_id,
    kind,
    max(steps) AS count,
    quantile_disc(tokens, 0.5) AS tokens,
    CAST(quantile_cont(duration_ns, 0.5) AS BIGINT) AS p50_ns,
    CAST(quantile_cont(duration_ns, 0.99) AS BIGINT) AS p99_ns,
    CAST(quantile_cont(gap_ns, 0.5) AS BIGINT) AS gap_ns,
    round(avg(replayed_share), 6) AS replayed_share
FROM timed_steps
GROUP BY job_id, kind
