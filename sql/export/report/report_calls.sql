-- One row per detailed device, detailed step, kind of call and group. A NULL step is the whole capture.
-- The lesser groups of a device share the group NULL.
-- version: 2
-- grain: device, step, kind, group_name
WITH uncovered AS (
    SELECT
        capture_id,
        op_uid,
        sum(duration_ns) AS uncovered_ns,
        CASE WHEN bool_or(kind <> 'communication') THEN sum(if(kind = 'peer_wait', duration_ns, 0)) END AS wait_ns
    FROM ledger
    WHERE op_uid IS NOT NULL
    GROUP BY capture_id, op_uid
),

by_step AS (
    SELECT
        d.device,
        o.step_id,
        o.kind,
        o.group_name,
        count(*) AS count,
        sum(o.duration_ns) AS total_ns,
        max(o.duration_ns) AS max_ns,
        sum(coalesce(u.uncovered_ns, 0)) AS uncovered_ns,
        sum(if(u.op_uid IS NULL, 0, u.wait_ns)) AS wait_ns,
        bool_or(u.op_uid IS NOT NULL AND u.wait_ns IS NULL) AS is_unsplit,
        sum(o.size_bytes) AS size_bytes
    FROM comm_ops AS o
    INNER JOIN report_origins AS d USING (capture_id, device_id)
    LEFT JOIN uncovered AS u USING (capture_id, op_uid)
    WHERE NOT o.is_warmup
    GROUP BY d.device, o.step_id, o.kind, o.group_name
),

largest_groups AS (
    SELECT
        device,
        group_name
    FROM by_step
    GROUP BY device, group_name
    QUALIFY row_number() OVER (PARTITION BY device ORDER BY sum(total_ns) DESC, group_name ASC) <= 16
),

roles AS (
    SELECT
        group_name,
        min(role) AS role
    FROM comm_groups
    GROUP BY group_name
)

SELECT
    c.device,
    c.step_id AS step,
    c.kind,
    g.group_name,
    min(r.role) AS role,
    sum(c.count) AS count,
    sum(c.total_ns) AS total_ns,
    max(c.max_ns) AS max_ns,
    sum(c.uncovered_ns) AS uncovered_ns,
    CASE WHEN sum(c.wait_ns) > 0 OR NOT bool_or(c.is_unsplit) THEN sum(c.wait_ns) END AS wait_ns,
    sum(c.size_bytes) AS size_bytes
FROM by_step AS c
LEFT JOIN largest_groups AS g ON c.device = g.device AND c.group_name = g.group_name
LEFT JOIN roles AS r ON g.group_name = r.group_name
GROUP BY c.device, c.kind, g.group_name, ROLLUP(c.step_id)
HAVING grouping(c.step_id) = 1 OR c.step_id IN (SELECT s.step FROM report_steps AS s WHERE s.is_detailed)
