-- One row per copy on a stream that computes: the summary's SDMA.
-- version: 1
-- grain: task_uid
-- scope: private
WITH streams AS (
    SELECT
        device_id,
        stream_id,
        bool_or(k.computes) AS computes,
        bool_or(t.task_type IN ('EVENT_WAIT', 'EVENT_WAIT_SQE')) AS waits
    FROM tasks AS t
    LEFT JOIN (SELECT DISTINCT device_id, stream_id, TRUE AS computes FROM kernel_runs) AS k USING (device_id, stream_id)
    GROUP BY device_id, stream_id
),

-- Where streams wait for events, the model's own streams are among those that do.
chosen AS (
    SELECT
        device_id,
        stream_id
    FROM streams
    QUALIFY computes AND (waits OR bool_or(waits) OVER (PARTITION BY device_id) IS NOT TRUE)
)

SELECT
    device_id,
    task_uid,
    start_ns,
    duration_ns
FROM tasks
SEMI JOIN chosen USING (device_id, stream_id)
WHERE is_copy_task(task_type) AND NOT is_warmup
