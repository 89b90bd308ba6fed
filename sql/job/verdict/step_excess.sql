-- One row per device and step: how much longer it took than the median rank of its pipeline stage.
-- version: 1
-- grain: member, step_id
-- scope: private
WITH peaks AS (
    SELECT
        member,
        step_id,
        -- The longest wait that the rank caused. If it spent even longer in that call, it may have been waiting too.
        max(lead_ns) FILTER (member = last_member AND lead_ns > shortest_ns) AS peak_ns
    FROM shared_calls
    GROUP BY member, step_id
),

link_losses AS (
    SELECT
        capture_id,
        device_id,
        step_id,
        sum(lost_ns)::BIGINT AS link_ns
    FROM slow_links
    GROUP BY ALL
),

times AS (
    SELECT
        p.job_id,
        p.member,
        s.stage,
        s.step_id,
        s.e2e_ns,
        s.computing_ns,
        s.free_ns + s.margin_ns AS free_ns,
        coalesce(l.link_ns, 0) AS link_ns,
        coalesce(k.peak_ns, 0) AS peak_ns,
        max(k.peak_ns) OVER (PARTITION BY p.job_id, s.step_id) AS worst_ns,
        -- A step that is mostly one wait would hide every lesser fault.
        s.e2e_ns - CASE WHEN s.e2e_ns BETWEEN worst_ns AND 2 * worst_ns THEN worst_ns ELSE 0 END AS steady_ns
    FROM rank_steps AS s
    INNER JOIN job_peers AS p ON s.capture_id = p.capture_id AND s.device_id = p.device_id
    LEFT JOIN link_losses AS l ON s.capture_id = l.capture_id AND s.device_id = l.device_id AND s.step_id = l.step_id
    LEFT JOIN peaks AS k ON p.member = k.member AND s.step_id = k.step_id
    WHERE s.e2e_ns > 0
)

SELECT
    job_id,
    member,
    stage,
    step_id,
    peak_ns,
    low_median(e2e_ns) OVER own AS usual_step_ns,
    -- From this length on, one wait stands out from the step and from the waits that this rank usually causes.
    greatest(
        threshold('stall_ns'), threshold('stall_step_share') * usual_step_ns,
        CASE WHEN count(*) OVER own > 1 THEN threshold('stall_ratio') * low_median(peak_ns) OVER own END
    ) AS long_wait_ns,
    low_median(steady_ns) OVER peers AS step_ns,
    low_median(computing_ns) OVER peers AS usual_computing_ns,
    computing_ns - usual_computing_ns AS compute_ns,
    free_ns - low_median(free_ns) OVER peers AS host_ns,
    link_ns - low_median(link_ns) OVER peers AS link_ns,
    -- A rank that has its stage to itself is measured against its own other steps.
    computing_ns + free_ns - CASE
        WHEN count(*) OVER peers > 1 THEN low_median(computing_ns + free_ns) OVER peers
        ELSE low_median(computing_ns + free_ns) OVER own
    END AS own_ns
FROM times
WINDOW own AS (PARTITION BY member), peers AS (PARTITION BY job_id, stage, step_id)
