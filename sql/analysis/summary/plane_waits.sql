-- One row per stretch of uncovered communication in which one plane of a group waited: the plane that waits least
-- (`vendor_wait`, the vendor's measure) or most (`worst_wait`). They are for comparing with the vendor's tools.
-- version: 2
-- grain: device_id, kind, start_ns
-- scope: private
WITH planes AS (
    SELECT
        device_id,
        group_name,
        plane_id,
        row_number() OVER (ORDER BY device_id, group_name, plane_id) AS plane,
        bool_or(name = 'RDMASend') AS has_rdma
    FROM comm_task_runs
    GROUP BY device_id, group_name, plane_id
),

plane_tasks AS (
    SELECT
        p.plane,
        p.has_rdma,
        t.position,
        t.start_ns,
        t.end_ns,
        coalesce(t.name = 'Notify_Wait', FALSE) AS is_wait,
        coalesce(t.name = 'RDMASend', FALSE) AS is_send
    FROM comm_task_runs AS t
    INNER JOIN planes AS p USING (device_id, group_name, plane_id)
    WHERE NOT t.is_warmup AND (p.has_rdma OR t.name = 'Notify_Wait')
),

waits AS (
    SELECT plane, start_ns, end_ns FROM plane_tasks
    WHERE NOT has_rdma
    UNION ALL
    -- The wait after two sends, and the one after its acknowledgement, are part of an RDMA transfer.
    SELECT plane, start_ns, end_ns FROM plane_tasks
    WHERE has_rdma
    WINDOW earlier AS (PARTITION BY plane ORDER BY start_ns, position)
    QUALIFY is_wait AND NOT (lag(is_send, 1, FALSE) OVER earlier AND (
        lag(is_send, 2, FALSE) OVER earlier
        OR (lag(is_wait, 2, FALSE) OVER earlier AND lag(is_send, 3, FALSE) OVER earlier
            AND lag(is_send, 4, FALSE) OVER earlier)
    ))
),

chosen_planes AS (
    SELECT
        p.device_id,
        unnest([arg_min(plane, (w.total_ns, plane)), arg_max(plane, (w.total_ns, plane))]) AS plane,
        unnest(['vendor_wait', 'worst_wait']) AS kind
    FROM (SELECT plane, sum(end_ns - start_ns) AS total_ns FROM waits GROUP BY plane) AS w
    INNER JOIN planes AS p USING (plane)
    GROUP BY p.device_id, p.group_name
),

-- Each kind is united on its own.
chosen_waits AS (
    SELECT
        { 'lane': c.device_id, 'kind': c.kind } AS device_id,
        w.start_ns,
        w.end_ns
    FROM waits AS w
    INNER JOIN chosen_planes AS c USING (plane)
),

united_waits AS (
    SELECT
        device_id['lane'] AS lane,
        device_id['kind'] AS kind,
        start_ns,
        end_ns
    FROM interval_union(chosen_waits)
),

uncovered AS (
    SELECT device_id AS lane, start_ns, end_ns, NULL AS label FROM overlap
    WHERE kind = 'uncovered'
)

SELECT
    lane AS device_id,
    kind,
    start_ns,
    end_ns
FROM interval_clip(united_waits, uncovered)
