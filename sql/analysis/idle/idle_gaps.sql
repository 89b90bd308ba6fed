-- One row per interval in which a device neither computed nor communicated. They add up to overall.free_ns.
-- version: 1
-- grain: device_id, start_ns
WITH longest AS (
    SELECT
        device_id,
        start_ns,
        arg_max(activity, (duration_ns, -list_position(activities(), activity))) AS activity,
        arg_max(call_uid, (duration_ns, -list_position(activities(), activity))) AS call_uid,
        sum(duration_ns) AS explained_ns
    FROM gap_activities
    GROUP BY device_id, start_ns
),

-- A few short calls in a long silence do not explain it.
explained AS (
    SELECT
        a.device_id,
        a.start_ns,
        a.activity,
        a.call_uid,
        c.name
    FROM longest AS a
    INNER JOIN gap_causes AS g ON a.device_id = g.device_id AND a.start_ns = g.start_ns
    INNER JOIN api_calls AS c ON a.call_uid = c.call_uid
    WHERE 4 * a.explained_ns >= g.end_ns - g.start_ns
),

-- A gap that no kernel ends still has a place among the steps, and a communication call has a first task.
others AS (
    SELECT * FROM gap_causes
    WHERE task_uid IS NULL
),

first_tasks AS (
    SELECT
        g.device_id,
        g.start_ns,
        arg_min(t.task_uid, (t.is_wrapper, t.task_uid)) AS task_uid
    FROM tasks AS t
    INNER JOIN others AS g ON t.device_id = g.device_id AND t.start_ns = g.end_ns
    WHERE g.op_uid IS NOT NULL
    GROUP BY g.device_id, g.start_ns
),

unfollowed AS (
    SELECT
        g.device_id,
        g.start_ns,
        s.step_id
    FROM others AS g
    ASOF INNER JOIN steps AS s ON g.device_id = s.device_id AND g.start_ns >= s.start_ns
    WHERE g.op_uid IS NULL AND g.start_ns < s.end_ns
)

SELECT
    g.device_id,                                          -- NPU number on its host
    g.start_ns,                                           -- ns since the epoch
    g.end_ns - g.start_ns AS duration_ns,                 -- length of the gap
    g.end_ns,                                             -- start_ns + duration_ns
    g.cause,                                              -- host_wait (launched late), kernel_wait (under 30 us), queued or unexplained
    coalesce(a.activity, 'unexplained') AS host_activity, -- gc, dataloader, compile, allocation, synchronize, operator or unexplained
    a.name AS host_call,                                  -- the call of that activity that fills most of the gap
    a.call_uid AS host_call_uid,                          -- its row in api_calls
    CASE
        WHEN g.launch_ns IS NOT NULL THEN greatest(least(g.launch_ns, g.end_ns) - g.start_ns, 0)
    END AS before_launch_ns,                              -- the part of the gap before the launch began; NULL if that is unknown
    coalesce(g.task_uid, f.task_uid) AS next_task_uid,    -- the task that ends it; NULL after the last
    g.op_uid AS next_op_uid,                              -- the communication call that ends it, if one does
    coalesce(k.step_id, c.step_id, u.step_id) AS step_id  -- the step of the work that ends it; if none does, the one it starts in
FROM gap_causes AS g
LEFT JOIN explained AS a ON g.device_id = a.device_id AND g.start_ns = a.start_ns
LEFT JOIN first_tasks AS f ON g.device_id = f.device_id AND g.start_ns = f.start_ns
LEFT JOIN unfollowed AS u ON g.device_id = u.device_id AND g.start_ns = u.start_ns
LEFT JOIN kernel_steps AS k ON g.task_uid = k.task_uid
LEFT JOIN comm_steps AS c ON g.op_uid = c.op_uid
