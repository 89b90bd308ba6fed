-- One row per device and host activity that kept it waiting, with the call that took longest in that activity.
-- version: 1
-- grain: device_id, activity
-- scope: private
WITH chief AS (
    SELECT * FROM call_totals
    WHERE activity IS NOT NULL
    -- The framework's and CANN's public names say more than the Python frames around them or the runtime calls inside.
    QUALIFY row_number() OVER (
        PARTITION BY activity ORDER BY level IN ('python', 'runtime') ASC, total_ns DESC, name ASC, level ASC
    ) = 1
)

SELECT
    i.device_id,
    c.activity,
    i.idle_ns,
    c.name,
    c.calls,
    c.total_ns,
    c.longest_ns
FROM idle_shares AS i
INNER JOIN chief AS c ON i.reason = c.activity
WHERE i.pool = 'host' AND i.idle_ns > 0
