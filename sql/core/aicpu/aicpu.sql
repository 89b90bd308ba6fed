-- One row per operator that the AI CPU reported. It is named after the task in which it ended.
-- version: 1
-- grain: device_id, record_id
WITH only_names AS (
    SELECT
        device_id,
        stream_id,
        task_id,
        min(name) AS name
    FROM rec_aicpu_names
    GROUP BY device_id, stream_id, task_id
    HAVING min(name) = max(name)
)

SELECT
    a.device_id,                                          -- NPU number on its host
    a.position AS record_id,                              -- unique on the device
    known_text(m.name) AS name,                           -- the operator; NULL if unmatched, and at level 0
    CASE WHEN m.task_uid IS NULL THEN 'unmatched' ELSE 'matched' END AS match_status,  -- matched or unmatched
    CASE WHEN m.task_uid IS NULL THEN known_text(o.name) END AS likely_name,  -- if unmatched: the only name that its stream and task id ever have
    m.task_uid,                                           -- its row in tasks and kernels
    a.stream_id,                                          -- the queue it ran on
    a.task_id,                                            -- number on its stream
    m.batch_id,                                           -- of the matched task
    a.start_ns,                                           -- ns since the epoch
    a.end_ns,                                             -- ns since the epoch
    whole_ns(a.compute) AS compute_ns,                    -- in the operator itself
    whole_ns(a.memcpy) AS memcpy_ns,                      -- copying its data
    whole_ns(a.task) AS task_ns,                          -- from start to end
    whole_ns(a.dispatch) AS dispatch_ns,                  -- waiting to be dispatched
    whole_ns(a.total) AS total_ns,                        -- from submission to clean-up
    a.is_warmup                                           -- it started before collection began
FROM with_warmup(rec_aicpu) AS a
LEFT JOIN aicpu_matches AS x USING (device_id, position)
LEFT JOIN only_names AS o USING (device_id, stream_id, task_id)
LEFT JOIN aicpu_tasks AS m ON x.task_uid = m.task_uid
ORDER BY a.device_id, a.start_ns, a.position
