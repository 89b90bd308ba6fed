-- One row per change of a message's size, as a change of its transfer. Part of a transfer is a fixed latency: what the
-- line through the sizes and times of like calls gives for no bytes. Where like calls all have one size, it counts as 0.
-- version: 1
-- grain: none
-- scope: private
WITH resized AS MATERIALIZED (
    SELECT * FROM changes
    WHERE target = 'bytes'
),

calls AS (
    SELECT
        o.capture_id,
        o.op_uid,
        w.transmit_ns,
        CASE WHEN max(o.size_bytes) OVER alike > min(o.size_bytes) OVER alike THEN
            greatest(0, least(regr_intercept(w.transmit_ns, o.size_bytes) OVER alike, min(w.transmit_ns) OVER alike))
        END AS latency_ns
    FROM comm_ops AS o
    SEMI JOIN resized AS r ON o.capture_id = r.capture_id
    INNER JOIN comm_waits AS w ON o.capture_id = w.capture_id AND o.op_uid = w.op_uid
    WINDOW alike AS (PARTITION BY o.capture_id, o.device_id, o.group_name, o.kind, o.is_aicpu)
)

SELECT
    r.* REPLACE (
        'transfer' AS target, r.scale + (1 - r.scale) * coalesce(c.latency_ns / nullif(c.transmit_ns, 0), 0) AS scale
    )
FROM resized AS r
LEFT JOIN calls AS c ON r.capture_id = c.capture_id AND r.uid = c.op_uid
