-- One row per device that shares calls with others: whether it holds them up, how, and at what cost.
-- version: 1
-- grain: member
-- scope: private
WITH openings AS (
    SELECT
        member,
        arg_min(op_uid, (start_ns, op_uid)) AS op_uid
    FROM shared_calls
    GROUP BY member
),

first_steps AS (
    SELECT
        p.member,
        min(s.start_ns) AS start_ns,
        min(s.step_id) AS step_id
    FROM steps AS s
    INNER JOIN job_peers AS p ON s.capture_id = p.capture_id AND s.device_id = p.device_id
    GROUP BY p.member
),

-- A rank is late if the others waited long in its very first call, and not because it computed or filled a pipeline.
late AS (
    SELECT
        c.member,
        c.channel,
        c.position,
        c.lead_ns
    FROM shared_calls AS c
    SEMI JOIN openings AS o ON c.member = o.member AND c.op_uid = o.op_uid
    LEFT JOIN first_steps AS f ON c.member = f.member
    LEFT JOIN step_excess AS e ON c.member = e.member AND coalesce(c.step_id, f.step_id) = e.step_id
    WHERE
        c.member = c.last_member
        AND c.lead_ns > greatest(5000000, c.shortest_ns, 0.2 * e.usual_step_ns, 3 * e.usual_peak_ns, 2 * e.compute_ns)
        AND (NOT c.is_p2p OR c.lead_ns > 2 * (c.start_ns - f.start_ns))
),

steady AS (
    SELECT
        c.member,
        c.step_id,
        sum(c.early_ns) AS early_ns,
        sum(c.early_ns + c.absent_ns) AS wait_ns,
        sum(c.caused_ns) AS caused_ns,
        max(c.lead_ns) FILTER (c.member = c.last_member) AS peak_ns,
        sum(c.absent_ns) FILTER (NOT c.is_p2p AND 2 * c.absent_ns > c.shortest_ns) AS absent_ns
    FROM shared_calls AS c
    ANTI JOIN late AS l ON c.channel = l.channel AND c.position = l.position
    GROUP BY c.member, c.step_id
),

judged AS (
    SELECT
        e.*,
        -- A rank that holds the others up waits less than they do.
        -low_median(-s.early_ns) OVER (PARTITION BY e.job_id, e.stage, e.step_id) - s.early_ns AS ahead_ns,
        e.compute_ns >= greatest(0.05 * e.usual_computing_ns, 0.02 * e.step_ns) AS in_compute,
        e.host_ns >= 0.05 * e.step_ns AS on_host,
        e.link_ns >= 0.02 * e.step_ns AS on_link,
        CASE WHEN e.has_peak AND s.peak_ns >= e.peak_ns AND 2 * e.own_ns >= e.peak_ns THEN e.peak_ns END AS stall_ns
    FROM step_excess AS e
    LEFT JOIN steady AS s ON e.member = s.member AND e.step_id = s.step_id
),

-- Throughout means in two steps of three. In a lone step, one long wait is a stall and not a slow host.
summed AS (
    SELECT
        member,
        count(*) AS steps,
        sum(ahead_ns) AS ahead,
        sum(compute_ns) AS compute,
        sum(host_ns) AS host,
        sum(link_ns) AS link,
        sum(stall_ns) AS stall,
        arg_max(step_id, (stall_ns, -step_id)) FILTER (stall_ns IS NOT NULL) AS stall_step,
        3 * count(*) FILTER (in_compute) >= 2 * count(*) AND 4 * ahead >= compute AND compute > 0 AS is_compute,
        3 * count(*) FILTER (on_host) >= 2 * count(*) AND 4 * ahead >= host AND host > 0
        AND (count(*) > 1 OR 2 * coalesce(stall, 0) < host) AS is_host,
        3 * count(*) FILTER (on_link) >= 2 * count(*) AND link > 0 AS is_link
    FROM judged
    GROUP BY member
),

totals AS (
    SELECT
        member,
        sum(wait_ns) AS wait_ns,
        coalesce(sum(caused_ns), 0) AS caused_ns,
        coalesce(sum(absent_ns), 0) AS absent_ns
    FROM steady
    GROUP BY member
)

SELECT
    o.member,
    CAST(coalesce(t.wait_ns, 0) AS BIGINT) AS wait_ns,
    CAST(coalesce(t.caused_ns, 0) AS BIGINT) AS caused_ns,
    CAST(t.absent_ns AS BIGINT) AS absent_ns,
    l.lead_ns AS start_skew_ns,
    CASE
        WHEN s.is_compute AND (s.is_host AND s.host > s.compute) IS NOT TRUE THEN 'slow_compute'
        WHEN s.is_host THEN 'slow_host'
        WHEN s.is_link THEN 'slow_link'
        WHEN s.stall > 0 THEN 'stall'
        WHEN l.lead_ns IS NOT NULL THEN 'late_start'
    END AS reason,
    CAST(CASE
        WHEN reason = 'slow_compute' THEN s.compute
        WHEN reason = 'slow_host' THEN s.host
        WHEN reason = 'slow_link' THEN s.link
        WHEN reason = 'stall' THEN s.stall
        WHEN reason = 'late_start' THEN l.lead_ns
    END AS BIGINT) AS excess_ns,
    CAST(CASE WHEN reason IN ('slow_compute', 'slow_host') THEN least(excess_ns, s.ahead) ELSE excess_ns END AS BIGINT)
        AS cost_ns,
    CASE WHEN reason = 'stall' THEN s.stall_step END AS stall_step
FROM openings AS o
LEFT JOIN totals AS t ON o.member = t.member
LEFT JOIN summed AS s ON o.member = s.member
LEFT JOIN late AS l ON o.member = l.member
