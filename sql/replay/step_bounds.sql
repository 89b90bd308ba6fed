-- One row per step of a device that has work. A step lasts until its work is done, and so begins no sooner than the
-- work of the step before is done: where the host runs ahead, that is later than the host's own range.
-- version: 1
-- grain: member, step_id
-- scope: private
WITH work AS (
    SELECT
        capture_id,
        device_id,
        step_id,
        count(*) AS items,
        bool_or(is_kernel) AS has_kernels,
        max(end_ns) AS end_ns
    FROM (
        SELECT capture_id, device_id, step_id, end_ns, NOT is_communication AS is_kernel FROM kernels
        WHERE NOT is_warmup
        UNION ALL
        SELECT capture_id, device_id, step_id, end_ns, FALSE AS is_kernel FROM comm_ops
        WHERE NOT is_warmup
    ) AS items
    GROUP BY capture_id, device_id, step_id
),

extended AS (
    SELECT
        m.job_id,
        s.capture_id,
        s.device_id,
        m.rank,
        m.stage,
        m.clock_offset_ns,
        s.step_id,
        s.is_host_range,
        s.start_ns,
        s.end_ns,
        greatest(s.end_ns, w.end_ns) AS until_ns,
        coalesce(w.items, 0) AS items,
        bool_or(w.has_kernels) OVER (PARTITION BY s.capture_id, s.device_id) AS has_kernels
    FROM steps AS s
    INNER JOIN stragglers AS m ON s.capture_id = m.capture_id AND s.device_id = m.device_id
    LEFT JOIN work AS w ON s.capture_id = w.capture_id AND s.device_id = w.device_id AND s.step_id = w.step_id
)

SELECT
    *,
    dense_rank() OVER (ORDER BY job_id, rank, capture_id, device_id) AS member,
    greatest(start_ns, max(until_ns) OVER (
        PARTITION BY capture_id, device_id ORDER BY start_ns, step_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )) AS from_ns,
    greatest(0, until_ns - from_ns) AS duration_ns
FROM extended
WHERE has_kernels IS NOT NULL
