-- One row per device and step, where only the kernel table or the report says which step the work belongs to.
-- version: 1
-- grain: device_id, step_id
-- into: rec_steps
WITH work AS (
    SELECT
        device_id,
        step_id,
        start_ns,
        duration
    FROM text_table_rows
    UNION ALL
    SELECT
        m.device_id,
        step_number(m.step) AS step_id,
        o.start_ns,
        o.duration
    FROM rec_comm_times AS m
    INNER JOIN rec_comm_ops AS o USING (op_uid)
),

ranges AS (
    SELECT
        device_id,
        step_id,
        min(start_ns) AS start_ns,
        max(start_ns + whole_ns(duration)) AS end_ns
    FROM work
    WHERE
        step_id IS NOT NULL
        AND is_timed(start_ns, duration)
        AND NOT EXISTS (SELECT 1 FROM marked_steps AS m WHERE m.step_id IS NOT NULL AND m.end_ns >= m.start_ns)
    GROUP BY device_id, step_id
)

SELECT
    device_id,
    step_id,
    start_ns,
    -- Steps do not overlap, though the last collective of one may run into the next.
    least(end_ns, lead(start_ns) OVER (PARTITION BY device_id ORDER BY start_ns, step_id)) AS end_ns,
    FALSE AS is_host_range
FROM ranges
