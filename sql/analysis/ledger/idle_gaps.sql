-- One row per interval in which a device with kernels neither computed nor communicated. They add up to overall.free_ns.
-- A gap can have several causes and is named after the largest: for totals by cause, sum the ledger.
-- version: 2
-- grain: device_id, start_ns
WITH part_sums AS (
    SELECT
        device_id,
        gap_start_ns,
        if(cause = 'kernel_wait', cause, kind) AS gap_cause,
        if(kind = 'host_wait', cause, NULL) AS activity,
        -- After a blocking call the host is in other calls.
        if(cause = 'after_synchronize', NULL, host_call) AS call_name,
        arg_max(call_uid, (end_ns - start_ns, -start_ns)) AS longest_call_uid,
        sum(end_ns - start_ns) AS call_ns,
        sum(call_ns) OVER (PARTITION BY device_id, gap_start_ns, gap_cause) AS cause_ns,
        sum(call_ns) OVER (PARTITION BY device_id, gap_start_ns, gap_cause, activity) AS activity_ns
    FROM gap_parts
    GROUP BY device_id, gap_start_ns, gap_cause, activity, call_name
),

largest_parts AS (
    SELECT * FROM part_sums
    QUALIFY row_number() OVER (
        PARTITION BY device_id, gap_start_ns
        ORDER BY cause_ns DESC, gap_cause ASC, activity_ns DESC, activity ASC, call_ns DESC, call_name ASC
    ) = 1
),

-- A gap that no kernel ends still has a place among the steps, and a communication call has a first task.
first_tasks AS (
    SELECT
        g.device_id,
        g.start_ns,
        arg_min(t.task_uid, (t.is_wrapper, t.task_uid)) AS task_uid
    FROM tasks AS t
    INNER JOIN gaps AS g ON t.device_id = g.device_id AND t.start_ns = g.end_ns
    WHERE g.next_op_uid IS NOT NULL
    GROUP BY g.device_id, g.start_ns
),

unfollowed_gaps AS (
    SELECT
        g.device_id,
        g.start_ns,
        s.step_id
    FROM (SELECT * FROM gaps WHERE next_task_uid IS NULL AND next_op_uid IS NULL) AS g
    ASOF INNER JOIN step_spans AS s ON g.device_id = s.device_id AND g.start_ns >= s.start_ns
    WHERE g.start_ns < s.end_ns
)

SELECT
    g.device_id,                                               -- NPU number on its host
    g.start_ns,                                                -- ns since the epoch
    g.end_ns - g.start_ns AS duration_ns,                      -- length of the gap
    g.end_ns,                                                  -- start_ns + duration_ns
    coalesce(p.gap_cause, g.verdict) AS cause,                 -- host_wait, kernel_wait, queued, copy, unexplained or outside, as in the ledger
    coalesce(nullif(p.activity, 'unrecorded'), 'unexplained') AS host_activity,  -- of host_wait: the ledger's largest cause; else, or if that is unrecorded, unexplained
    p.call_name AS host_call,                                  -- the call that fills most of that activity
    if(p.call_name IS NULL, NULL, p.longest_call_uid) AS host_call_uid,  -- its row in api_calls
    CASE
        WHEN g.launch_ns IS NOT NULL THEN greatest(least(g.launch_ns, g.end_ns) - g.start_ns, 0)
    END AS before_launch_ns,                                   -- the part of the gap before the launch began; NULL if that is unknown
    coalesce(g.next_task_uid, f.task_uid) AS next_task_uid,    -- the task that ends it; NULL after the last
    g.next_op_uid,                                             -- the communication call that ends it, if one does
    coalesce(g.next_step_id, u.step_id) AS step_id,            -- the step of the work that ends it; if none does, the one it starts in
    coalesce(p.cause_ns, g.end_ns - g.start_ns) AS cause_ns,   -- how much of the gap has that cause
    if(p.call_name IS NULL, NULL, p.call_ns) AS host_call_ns   -- how much of the gap goes to calls named host_call
FROM gaps AS g
LEFT JOIN largest_parts AS p ON g.device_id = p.device_id AND g.start_ns = p.gap_start_ns
LEFT JOIN first_tasks AS f ON g.device_id = f.device_id AND g.start_ns = f.start_ns
LEFT JOIN unfollowed_gaps AS u ON g.device_id = u.device_id AND g.start_ns = u.start_ns
WHERE NOT g.is_lead_in
