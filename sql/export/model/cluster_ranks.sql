-- One row per rank, as a mean over its steps.
-- version: 1
-- grain: capture_id, device_id
SELECT
    s.job_id,
    s.capture_id,
    s.rank,
    s.device_id,
    s.stage,
    count(*) AS steps,
    CAST(avg(s.e2e_ns) AS BIGINT) AS e2e_ns,
    CAST(avg(s.computing_ns) AS BIGINT) AS computing_ns,
    CAST(avg(s.uncovered_ns) AS BIGINT) AS uncovered_ns,
    CAST(avg(s.wait_ns) AS BIGINT) AS wait_ns,
    CAST(avg(s.bubble_ns) AS BIGINT) AS bubble_ns,
    CAST(avg(s.transmit_ns) AS BIGINT) AS transmit_ns,
    CAST(avg(s.free_ns + s.margin_ns) AS BIGINT) AS free_ns,
    sum(s.bubble_ns) / nullif(sum(s.e2e_ns), 0) AS bubble_share,
    weighted_avg(e.mfu, e.e2e_ns) AS mfu,
    max(g.reason) AS reason
FROM rank_steps AS s
LEFT JOIN efficiency AS e USING (capture_id, device_id, step_id)
LEFT JOIN stragglers AS g USING (capture_id, device_id)
WHERE s.e2e_ns > 0
GROUP BY s.job_id, s.capture_id, s.rank, s.device_id, s.stage
