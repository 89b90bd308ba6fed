-- One row per stretch of uncovered communication that was spent waiting for a peer: on the plane of each group that
-- waits least (`wait`, the vendor's measure), and on the one that waits most (`worst_wait`).
-- version: 1
-- grain: device_id, kind, start_ns
-- scope: private
WITH planes AS (
    SELECT
        device_id,
        group_name,
        plane_id,
        row_number() OVER (ORDER BY device_id, group_name, plane_id) AS lane,
        bool_or(name = 'RDMASend') AS has_rdma
    FROM rec_comm_tasks
    GROUP BY device_id, group_name, plane_id
),

timed AS (
    SELECT
        p.lane,
        p.has_rdma,
        t.position,
        t.start_ns,
        t.start_ns + whole_ns(t.duration) AS end_ns,
        coalesce(t.name = 'Notify_Wait', FALSE) AS is_wait,
        coalesce(t.name = 'RDMASend', FALSE) AS is_send
    FROM rec_comm_tasks AS t
    INNER JOIN planes AS p
        ON
            t.device_id = p.device_id AND t.group_name IS NOT DISTINCT FROM p.group_name
            AND t.plane_id IS NOT DISTINCT FROM p.plane_id
    LEFT JOIN rec_devices AS d ON t.device_id = d.device_id
    WHERE
        is_timed(t.start_ns, t.duration) AND t.start_ns >= coalesce(d.begin_ns, 0)
        AND (p.has_rdma OR t.name = 'Notify_Wait')
),

waits AS (
    SELECT
        lane,
        start_ns,
        end_ns
    FROM timed
    WHERE NOT has_rdma
    UNION ALL
    -- The wait after two sends, and the one after its acknowledgement, are part of an RDMA transfer.
    SELECT
        lane,
        start_ns,
        end_ns
    FROM timed
    WHERE has_rdma
    WINDOW earlier AS (PARTITION BY lane ORDER BY start_ns, position)
    QUALIFY is_wait AND NOT (lag(is_send, 1, FALSE) OVER earlier AND (
        lag(is_send, 2, FALSE) OVER earlier
        OR (lag(is_wait, 2, FALSE) OVER earlier AND lag(is_send, 3, FALSE) OVER earlier
            AND lag(is_send, 4, FALSE) OVER earlier)
    ))
),

ranked AS (
    SELECT
        lane,
        p.device_id,
        row_number() OVER by_wait = 1 AS is_least,
        lead(lane) OVER by_wait IS NULL AS is_most
    FROM (
        SELECT
            lane,
            sum(end_ns - start_ns) AS total_ns
        FROM waits
        GROUP BY lane
    ) AS w
    INNER JOIN planes AS p USING (lane)
    WINDOW by_wait AS (PARTITION BY p.device_id, p.group_name ORDER BY w.total_ns, lane)
),

edges AS (
    SELECT
        r.device_id,
        unnest([w.start_ns, w.end_ns]) AS at_ns,
        unnest([1, -1]) AS change,
        r.is_least,
        r.is_most
    FROM waits AS w
    INNER JOIN ranked AS r USING (lane)
    WHERE r.is_least OR r.is_most
    UNION ALL
    SELECT
        device_id,
        unnest([start_ns, end_ns]) AS at_ns,
        unnest([1, -1]) AS change,
        FALSE AS is_least,
        FALSE AS is_most
    FROM overlap
    WHERE kind = 'uncovered' AND device_id IN (SELECT r.device_id FROM ranked AS r)
),

swept AS (
    SELECT
        device_id,
        at_ns AS start_ns,
        lead(at_ns) OVER sweep AS end_ns,
        sum(CASE WHEN is_least OR is_most THEN 0 ELSE change END) OVER sweep > 0 AS is_uncovered,
        sum(CASE WHEN is_least THEN change ELSE 0 END) OVER sweep > 0 AS least_waits,
        sum(CASE WHEN is_most THEN change ELSE 0 END) OVER sweep > 0 AS most_waits
    FROM edges
    WINDOW sweep AS (PARTITION BY device_id ORDER BY at_ns ROWS UNBOUNDED PRECEDING)
)

SELECT
    s.device_id,
    k.kind,
    s.start_ns,
    s.end_ns
FROM swept AS s
CROSS JOIN (VALUES ('wait'), ('worst_wait')) AS k (kind)
WHERE s.is_uncovered AND s.end_ns > s.start_ns AND CASE k.kind WHEN 'wait' THEN s.least_waits ELSE s.most_waits END
