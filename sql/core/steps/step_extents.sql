-- One row per device and step, with the first and last instants of its work and the end of the time that is its own.
-- version: 2
-- grain: device_id, step_id
-- scope: private
WITH kernel_extents AS (
    SELECT
        device_id,
        step_id,
        min(start_ns) AS first_ns,
        max(start_ns + duration_ns) AS last_ns
    FROM work_launches
    WHERE NOT is_warmup AND NOT is_communication
    GROUP BY device_id, step_id
),

call_extents AS (
    SELECT
        device_id,
        step_id,
        min(start_ns) AS first_ns,
        max(end_ns) AS last_ns,
        sum(duration_ns) FILTER (name ILIKE 'hcom_receive%') AS receive_ns,
        sum(duration_ns) FILTER (is_p2p AND name ILIKE 'hcom%') AS p2p_ns
    FROM comm_ops
    WHERE NOT is_warmup
    GROUP BY device_id, step_id
)

SELECT
    s.device_id,
    s.step_id,
    s.start_ns,
    greatest(
        s.end_ns, k.last_ns, c.last_ns,
        -- The framework's steps follow each other; what lies between them is the profiler's bookkeeping. Between
        -- two forward passes, the host takes the result of one and schedules the next.
        CASE
            WHEN s.source IN ('framework', 'pass') AND lead(s.step_id) OVER in_time = s.step_id + 1
                THEN lead(s.start_ns) OVER in_time
        END
    ) AS end_ns,
    k.first_ns AS first_kernel_ns,
    k.last_ns AS last_kernel_ns,
    c.first_ns AS first_call_ns,
    c.last_ns AS last_call_ns,
    least(k.first_ns, c.first_ns) AS first_work_ns,
    greatest(k.last_ns, c.last_ns) AS last_work_ns,
    CASE WHEN s.is_host_range THEN first_work_ns - s.start_ns END AS preparing_ns,
    coalesce(c.receive_ns, 0) AS receive_ns,
    coalesce(c.p2p_ns, 0) AS p2p_ns
FROM step_spans AS s
LEFT JOIN kernel_extents AS k USING (device_id, step_id)
LEFT JOIN call_extents AS c USING (device_id, step_id)
WINDOW in_time AS (PARTITION BY s.device_id ORDER BY s.start_ns, s.step_id)
