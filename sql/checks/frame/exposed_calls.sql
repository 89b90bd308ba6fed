-- One row per communication call: how long it waited for a peer and moved data, and how much of each no kernel covered.
-- version: 1
-- grain: op_uid
-- scope: private
WITH planes AS (
    SELECT
        op_uid,
        max(transit)::BIGINT AS transit_ns
    FROM comm_planes
    WHERE is_described
    GROUP BY op_uid
),

traffic AS (
    SELECT
        op_uid,
        sum(size_bytes)::BIGINT AS moved_bytes,
        sum(duration_ns)::BIGINT AS link_ns,
        sum(size_bytes) FILTER (transport = 'RDMA')::BIGINT AS rdma_bytes,
        sum(duration_ns) FILTER (transport = 'RDMA')::BIGINT AS rdma_ns
    FROM comm_traffic
    GROUP BY op_uid
),

calls AS MATERIALIZED (
    SELECT
        o.device_id,
        o.op_uid,
        o.name,
        o.kind,
        o.group_name,
        o.retry,
        o.start_ns,
        o.duration_ns,
        t.moved_bytes,
        t.link_ns,
        t.rdma_bytes,
        t.rdma_ns,
        CASE
            WHEN coalesce(greatest(o.peer_wait_ns, o.transit_ns, p.transit_ns, t.link_ns), 0) <= 0 THEN NULL
            -- A late peer shows on any one plane, but the planes also wait while the busiest of them transfers.
            WHEN p.op_uid IS NOT NULL THEN greatest(0, least(o.peer_wait_ns, o.duration_ns - p.transit_ns))
            -- The framework's report has the waits of the main plane only, so what no transfer explains is waiting too.
            ELSE least(o.duration_ns, greatest(0, o.wait_ns, o.duration_ns - greatest(o.transit_ns, t.link_ns)))
        END AS waiting_ns
    FROM comm_ops AS o
    LEFT JOIN planes AS p ON o.op_uid = p.op_uid
    LEFT JOIN traffic AS t ON o.op_uid = t.op_uid
    WHERE NOT o.is_warmup
),

uncovered AS (
    SELECT * FROM overlap
    WHERE kind = 'uncovered'
),

-- Data moves once the last peer has arrived, so the waiting is taken to come first.
instants AS (
    SELECT
        device_id,
        op_uid,
        unnest([start_ns, start_ns + coalesce(waiting_ns, 0), start_ns + duration_ns]) AS at_ns
    FROM calls
),

readings AS (
    SELECT
        i.op_uid,
        list_sort(list(covered_until(i.at_ns, l.start_ns, l.end_ns, l.before_ns))) AS until_ns
    FROM instants AS i
    ASOF LEFT JOIN interval_ledger(uncovered) AS l ON i.device_id = l.device_id AND i.at_ns >= l.start_ns
    GROUP BY i.op_uid
)

SELECT
    c.*,
    c.duration_ns - c.waiting_ns AS moving_ns,
    r.until_ns[3] - r.until_ns[1] AS exposed_ns,
    CASE WHEN c.waiting_ns IS NOT NULL THEN r.until_ns[2] - r.until_ns[1] END AS exposed_waiting_ns,
    CASE WHEN c.waiting_ns IS NOT NULL THEN r.until_ns[3] - r.until_ns[2] END AS exposed_moving_ns
FROM calls AS c
INNER JOIN readings AS r ON c.op_uid = r.op_uid
