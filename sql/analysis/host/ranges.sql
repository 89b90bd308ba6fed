-- One row per mstx or record_function range. Ranges nest, so their figures must not be summed across names.
-- version: 1
-- grain: call_uid
WITH marked AS (
    SELECT * FROM framework_calls
    WHERE role = 'range'
),

-- A thread with ranges keeps its launches to itself. Autograd's thread, or one without ranges, works for whoever has one open.
own_threads AS (
    SELECT thread_id
    FROM framework_calls
    GROUP BY thread_id
    HAVING bool_or(role = 'range') AND NOT bool_or(role = 'backward')
),

issued AS (
    SELECT
        coalesce(t.thread_id, -1) AS owner,
        w.issue_ns,
        sum(CASE WHEN NOT w.is_communication THEN 1 ELSE 0 END) AS kernels,
        sum(CASE WHEN NOT w.is_communication THEN w.duration_ns ELSE 0 END) AS device_ns,
        sum(CASE WHEN w.op_uid IS NOT NULL THEN w.duration_ns ELSE 0 END) AS communication_ns
    FROM work_launches AS w
    LEFT JOIN own_threads AS t ON w.issue_thread_id = t.thread_id
    WHERE w.issue_ns IS NOT NULL AND NOT w.is_replayed AND NOT w.is_warmup
    GROUP BY coalesce(t.thread_id, -1), w.issue_ns
),

ledger AS (
    SELECT
        owner,
        issue_ns,
        sum(kernels) OVER so_far AS kernels,
        sum(device_ns) OVER so_far AS device_ns,
        sum(communication_ns) OVER so_far AS communication_ns
    FROM issued
    WINDOW so_far AS (PARTITION BY owner ORDER BY issue_ns ROWS UNBOUNDED PRECEDING)
),

edges AS (
    SELECT
        call_uid,
        thread_id,
        unnest([start_ns, end_ns]) AS at_ns,
        unnest([-1, 1]) AS direction
    FROM marked
),

launched AS (
    SELECT
        e.call_uid,
        sum(e.direction * coalesce(l.kernels, 0)) AS kernels,
        sum(e.direction * coalesce(l.device_ns, 0)) AS device_ns,
        sum(e.direction * coalesce(l.communication_ns, 0)) AS communication_ns
    FROM (SELECT call_uid, at_ns, direction, unnest([thread_id, -1]) AS owner FROM edges) AS e
    ASOF LEFT JOIN ledger AS l ON e.owner = l.owner AND e.at_ns > l.issue_ns
    WHERE EXISTS (SELECT 1 FROM issued)
    GROUP BY e.call_uid
),

free AS (
    SELECT * FROM overlap
    WHERE kind = 'free'
),

idle AS (
    SELECT
        e.call_uid,
        sum(e.direction * covered_until(e.at_ns, f.start_ns, f.end_ns, f.before_ns)) AS idle_ns
    FROM (SELECT edges.*, spans.device_id FROM edges CROSS JOIN spans) AS e
    ASOF LEFT JOIN interval_ledger(free) AS f ON e.device_id = f.device_id AND e.at_ns >= f.start_ns
    GROUP BY e.call_uid
)

SELECT
    r.call_uid,                                                   -- its row in api_calls
    r.name,                                                       -- the name that the program gave it
    CASE r.level WHEN 'mstx' THEN 'mstx' ELSE 'record_function' END AS source,  -- mstx or record_function
    r.thread_id,                                                  -- the host thread that opened it
    r.start_ns,                                                   -- ns since the epoch
    r.end_ns - r.start_ns AS duration_ns,                         -- time on the host
    r.end_ns,                                                     -- start_ns + duration_ns
    CAST(l.kernels AS BIGINT) AS kernel_count,                    -- computing kernels launched in it; NULL if no launch is known
    CAST(l.device_ns AS BIGINT) AS device_ns,                     -- their summed durations, whenever they ran
    CAST(l.communication_ns AS BIGINT) AS communication_ns,       -- summed durations of the communication calls launched in it
    CAST(i.idle_ns AS BIGINT) AS idle_ns,                         -- free time between its start and end, summed over devices
    r.is_warmup                                                   -- it started before collection began
FROM marked AS r
LEFT JOIN launched AS l USING (call_uid)
LEFT JOIN idle AS i USING (call_uid)
