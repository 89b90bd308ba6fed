-- One row per device and reason for idle time. The rows of a device add up to its free time.
-- version: 1
-- grain: device_id, pool, reason
-- scope: private
WITH blocking AS (
    SELECT
        c.start_ns,
        max(c.end_ns) AS end_ns
    FROM api_calls AS c
    SEMI JOIN call_totals AS t ON c.name = t.name AND t.activity = 'synchronize'
    GROUP BY c.start_ns
),

-- Gaps that began while the host was blocked. A call on a device that was already idle drained nothing.
drained AS (
    SELECT
        a.device_id,
        a.start_ns
    FROM (SELECT * FROM idle_activities WHERE activity = 'synchronize') AS a
    ASOF INNER JOIN blocking AS b ON a.start_ns >= b.start_ns
    WHERE a.start_ns <= b.end_ns
),

-- A collection or a compilation explains its part of a gap even where the launch that ends the gap is unknown.
without_launch AS (
    SELECT
        a.device_id,
        a.activity,
        sum(a.duration_ns) AS idle_ns
    FROM gap_activities AS a
    INNER JOIN gap_causes AS g ON a.device_id = g.device_id AND a.start_ns = g.start_ns
    WHERE g.cause = 'unexplained' AND a.activity IN ('gc', 'dataloader', 'compile', 'allocation')
    GROUP BY a.device_id, a.activity
),

parts AS (
    SELECT
        a.device_id,
        'host' AS pool,
        -- A blocking call returns to an empty queue, so the ordinary work that follows it is exposed because of it.
        CASE
            WHEN a.activity IN ('operator', 'unexplained') AND d.start_ns IS NOT NULL THEN 'synchronize' ELSE a.activity
        END AS reason,
        a.duration_ns AS idle_ns
    FROM idle_activities AS a
    LEFT JOIN drained AS d ON a.device_id = d.device_id AND a.start_ns = d.start_ns
    UNION ALL
    SELECT
        device_id,
        if(cause = 'unexplained', 'unexplained', 'queued') AS pool,
        cause AS reason,
        end_ns - start_ns AS idle_ns
    FROM gap_causes
    WHERE cause <> 'host_wait'
    UNION ALL
    SELECT
        device_id,
        unnest(['host', 'unexplained']) AS pool,
        unnest([activity, 'unexplained']) AS reason,
        unnest([idle_ns, -idle_ns]) AS idle_ns
    FROM without_launch
)

SELECT
    device_id,
    pool,
    reason,
    sum(idle_ns)::BIGINT AS idle_ns
FROM parts
GROUP BY device_id, pool, reason
