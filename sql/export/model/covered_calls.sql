-- One row per communication call, with how much of it a kernel hid. That is unknown on a device without kernels.
-- version: 1
-- grain: capture_id, op_uid
WITH computing AS (
    SELECT
        capture_id,
        device_id,
        start_ns,
        end_ns,
        sum(duration_ns) OVER (PARTITION BY capture_id, device_id ORDER BY start_ns) - duration_ns AS before_ns
    FROM overlap
    WHERE kind = 'computing'
),

edges AS (
    SELECT
        *,
        unnest([start_ns, end_ns]) AS at_ns,
        unnest([-1, 1]) AS direction
    FROM comm_ops
)

SELECT
    e.capture_id,
    e.op_uid,
    e.kind,
    e.size_bytes,
    CASE
        WHEN (e.capture_id, e.device_id) IN (SELECT (s.capture_id, s.device_id) FROM computing AS s)
            THEN CAST(sum(e.direction * covered_until(e.at_ns, c.start_ns, c.end_ns, c.before_ns)) AS BIGINT)
    END AS covered_ns
FROM edges AS e
ASOF LEFT JOIN computing AS c ON e.capture_id = c.capture_id AND e.device_id = c.device_id AND e.at_ns >= c.start_ns
GROUP BY e.capture_id, e.device_id, e.op_uid, e.kind, e.size_bytes
