-- One row per device that shares calls with others: whether it holds them up, and how.
-- version: 1
-- grain: member
-- scope: private
WITH first_calls AS (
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

-- The others waited long in the rank's very first call. Neither its computing nor the filling of a pipeline explains that.
late_calls AS (
    SELECT
        c.member,
        c.channel,
        c.position,
        c.lead_ns
    FROM shared_calls AS c
    SEMI JOIN first_calls AS o ON c.member = o.member AND c.op_uid = o.op_uid
    LEFT JOIN first_steps AS f ON c.member = f.member
    LEFT JOIN step_excess AS e ON c.member = e.member AND coalesce(c.step_id, f.step_id) = e.step_id
    WHERE
        c.member = c.last_member AND c.lead_ns > greatest(threshold('stall_ns'), c.shortest_ns, e.long_wait_ns)
        AND greatest(0, e.compute_ns, CASE WHEN c.is_p2p THEN c.start_ns - coalesce(f.start_ns, 0) END)
        < threshold('explained_share') * c.lead_ns
),

step_waits AS (
    SELECT
        c.member,
        c.step_id,
        sum(c.early_ns) AS early_ns,
        sum(c.early_ns + c.absent_ns) AS wait_ns,
        sum(c.caused_ns) AS caused_ns,
        max(c.lead_ns) FILTER (c.member = c.last_member) AS peak_ns,
        -- A call that mostly moves data also waits between its transfers, although no rank is late.
        sum(c.absent_ns) FILTER (NOT c.is_p2p AND c.absent_ns > threshold('explained_share') * c.shortest_ns) AS absent_ns
    FROM shared_calls AS c
    ANTI JOIN late_calls AS l ON c.channel = l.channel AND c.position = l.position
    GROUP BY c.member, c.step_id
),

step_faults AS (
    SELECT
        e.*,
        -- A rank that holds the others up waits less than they do.
        -low_median(-s.early_ns) OVER (PARTITION BY e.job_id, e.stage, e.step_id) - s.early_ns AS spared_ns,
        e.compute_ns >= greatest(
            threshold('slow_compute_share') * e.usual_computing_ns, threshold('slow_compute_step_share') * e.step_ns
        ) AS in_compute,
        e.host_ns >= threshold('slow_host_step_share') * e.step_ns AS on_host,
        e.link_ns >= threshold('slow_link_step_share') * e.step_ns AS on_link,
        CASE
            WHEN e.peak_ns BETWEEN e.long_wait_ns AND s.peak_ns AND e.own_ns >= threshold('explained_share') * e.peak_ns
                THEN e.peak_ns
        END AS stall_ns
    FROM step_excess AS e
    LEFT JOIN step_waits AS s ON e.member = s.member AND e.step_id = s.step_id
),

faults AS (
    SELECT
        member,
        sum(spared_ns) AS spared,
        sum(compute_ns) AS compute,
        sum(host_ns) AS host,
        sum(link_ns) AS link,
        sum(stall_ns) AS stall,
        list(step_id ORDER BY stall_ns DESC, step_id ASC) FILTER (stall_ns IS NOT NULL) AS stall_steps,
        avg(in_compute::INTEGER) >= threshold('slow_steps_share') AND compute > 0 AND spared >= threshold('slow_waited_share') * compute AS is_compute,
        avg(on_host::INTEGER) >= threshold('slow_steps_share') AND host > 0 AND spared >= threshold('slow_waited_share') * host
        -- In a lone step, one long wait is a stall and not a slow host.
        AND (count(*) > 1 OR coalesce(stall, 0) < threshold('explained_share') * host) AS is_host,
        avg(on_link::INTEGER) >= threshold('slow_steps_share') AND link > 0 AS is_link
    FROM step_faults
    GROUP BY member
),

totals AS (
    SELECT
        member,
        sum(wait_ns) AS wait_ns,
        sum(caused_ns) AS caused_ns,
        sum(absent_ns) AS absent_ns
    FROM step_waits
    GROUP BY member
)

SELECT
    o.member,
    coalesce(t.wait_ns, 0)::BIGINT AS wait_ns,
    coalesce(t.caused_ns, 0)::BIGINT AS caused_ns,
    coalesce(t.absent_ns, 0)::BIGINT AS absent_ns,
    l.lead_ns AS start_skew_ns,
    CASE
        WHEN s.is_compute AND (s.is_host AND s.host > s.compute) IS NOT TRUE THEN 'slow_compute'
        WHEN s.is_host THEN 'slow_host'
        WHEN s.is_link THEN 'slow_link'
        WHEN s.stall > 0 THEN 'stall'
        WHEN l.lead_ns IS NOT NULL THEN 'late_start'
    END AS reason,
    CASE reason
        WHEN 'slow_compute' THEN s.compute
        WHEN 'slow_host' THEN s.host
        WHEN 'slow_link' THEN s.link
        WHEN 'stall' THEN s.stall
        WHEN 'late_start' THEN l.lead_ns
    END::BIGINT AS excess_ns,
    CASE WHEN reason = 'stall' THEN s.stall_steps END AS stall_steps
FROM first_calls AS o
LEFT JOIN totals AS t ON o.member = t.member
LEFT JOIN faults AS s ON o.member = s.member
LEFT JOIN late_calls AS l ON o.member = l.member
