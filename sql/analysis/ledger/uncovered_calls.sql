-- One row per stretch of uncovered communication, with the one call that holds the device in it.
-- version: 1
-- grain: device_id, start_ns
-- scope: private
WITH uncovered AS MATERIALIZED (
    SELECT
        device_id AS lane,
        start_ns,
        end_ns,
        end_ns AS label
    FROM overlap
    WHERE kind = 'uncovered'
),

calls AS (
    SELECT
        device_id AS lane,
        op_uid,
        start_ns,
        busy_until_ns AS end_ns,
        busy_until_ns
    FROM comm_runs
    WHERE NOT is_warmup
),

-- Of calls that run side by side, the device waits for the last to end. One that goes on beneath the next kernel did
-- not hold that kernel back. What the AI CPU still does for a call that has ended belongs to no call.
claims AS (
    SELECT lane, start_ns, end_ns, op_uid, (if(busy_until_ns > label, 1, 0), -busy_until_ns, op_uid) AS priority
    FROM interval_clip(calls, uncovered)
    UNION ALL
    SELECT lane, start_ns, end_ns, NULL AS op_uid, (2, start_ns, 0) AS priority
    FROM uncovered
)

SELECT
    s.lane AS device_id,
    s.start_ns,
    s.end_ns,
    s.op_uid,
    o.start_ns + o.own_wait_ns AS waits_until_ns,
    o.own_wait_ns IS NOT NULL AS knows_wait
FROM interval_winners(claims) AS s
LEFT JOIN comm_ops AS o ON s.op_uid = o.op_uid
