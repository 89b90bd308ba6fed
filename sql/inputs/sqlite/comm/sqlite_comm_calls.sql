-- One row per execution of a call, as the vendor tells them apart: by suffixed name and launch.
-- A call lasts from its first master task to its last. Without a master task, it gets no row.
-- version: 1
-- grain: call_id
WITH masters AS (
    SELECT
        *,
        nearest_end(start_ns, start_frac, duration) AS end_ns
    FROM sqlite_comm_rows
    WHERE is_master IS NOT FALSE AND op_name IS NOT NULL AND is_timed(start_ns, duration)
),

calls AS (
    SELECT
        device_id,
        origin,
        op_name,
        coalesce(launch, 0) AS launch,
        coalesce(min(group_hash), 'N/A') AS group_hash,
        min(op_type) AS op_type,
        min(task_type) AS task_type,
        min(connection_id) AS connection_id,
        min(model_id) AS model_id,
        min(index_id) AS index_id,
        min(start_ns) AS start_ns,
        arg_min(start_frac, start_ns) AS start_frac,
        max(end_ns) AS end_ns,
        arg_max(end_fraction(start_frac, duration), end_ns) AS end_frac,
        CASE WHEN bool_or(is_stray) THEN min(CASE WHEN NOT is_stray THEN start_ns END) END AS own_start_ns,
        CASE WHEN bool_or(is_stray) THEN max(CASE WHEN NOT is_stray THEN end_ns END) END AS own_end_ns
    FROM masters
    GROUP BY device_id, origin, op_name, coalesce(launch, 0)
),

numbered_calls AS (
    SELECT
        * EXCLUDE (end_frac),
        end_ns - start_ns + (end_frac - coalesce(start_frac, 0)) AS duration,
        row_number() OVER (ORDER BY origin = 'expanded', device_id, start_ns, op_name, launch) AS call_id
    FROM calls
),

-- The tasks that the host issued for a call wait for those of the AI CPU. So an expansion belongs to the call in which it ends.
owners AS (
    SELECT
        e.call_id,
        h.call_id AS op_uid
    FROM (SELECT * FROM numbered_calls WHERE origin = 'expanded') AS e
    ASOF INNER JOIN (SELECT * FROM numbered_calls WHERE origin = 'host') AS h
        ON e.device_id = h.device_id AND e.group_hash = h.group_hash AND e.end_ns > h.start_ns
    WHERE e.start_ns <= h.end_ns
)

SELECT
    n.*,
    CASE WHEN n.origin = 'expanded' THEN o.op_uid ELSE n.call_id END AS op_uid
FROM numbered_calls AS n
LEFT JOIN owners AS o ON n.call_id = o.call_id
