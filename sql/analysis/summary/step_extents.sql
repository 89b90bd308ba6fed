-- One row per device and step, with the first and last instants of its work and the end of the time that is its own.
-- version: 1
-- grain: device_id, step_id
-- scope: private
WITH calls AS (
    SELECT
        o.device_id,
        s.step_id,
        min(o.start_ns) AS first_ns,
        max(o.end_ns) AS last_ns,
        sum(o.duration_ns) FILTER (o.name ILIKE 'hcom_receive%') AS bubble_ns,
        sum(o.duration_ns) FILTER (
            o.name ILIKE 'hcom_receive%' OR o.name ILIKE 'hcom_send%' OR o.name ILIKE 'hcom_batchsendrecv%'
        ) AS p2p_ns
    FROM comm_runs AS o
    INNER JOIN comm_steps AS s USING (op_uid)
    WHERE NOT o.is_warmup
    GROUP BY o.device_id, s.step_id
)

SELECT
    s.device_id,
    s.step_id,
    s.start_ns,
    s.is_host_range,
    greatest(
        s.end_ns, k.last_ns, c.last_ns,
        -- The framework's steps follow each other; what lies between them is the profiler's bookkeeping.
        CASE
            WHEN s.source = 'framework' AND lead(s.step_id) OVER in_time = s.step_id + 1
                THEN lead(s.start_ns) OVER in_time
        END
    ) AS end_ns,
    k.first_ns AS first_kernel_ns,
    k.last_ns AS last_kernel_ns,
    c.first_ns AS first_call_ns,
    c.last_ns AS last_call_ns,
    coalesce(c.bubble_ns, 0) AS bubble_ns,
    coalesce(c.p2p_ns, 0) AS p2p_ns
FROM steps AS s
LEFT JOIN class_totals AS k USING (device_id, step_id)
LEFT JOIN calls AS c USING (device_id, step_id)
WINDOW in_time AS (PARTITION BY s.device_id ORDER BY s.start_ns, s.step_id)
