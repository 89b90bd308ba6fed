-- One row per copy on a stream that computes: the summary's SDMA.
-- version: 1
-- grain: task_uid
-- scope: private
WITH copies_and_waits AS (
    SELECT
        device_id,
        stream_id,
        task_uid,
        start_ns,
        duration_ns,
        is_warmup,
        task_type IN ('EVENT_WAIT', 'EVENT_WAIT_SQE') AS is_wait
    FROM tasks
    WHERE is_wait OR is_copy_task(task_type)
),

-- Where streams wait for events, the model's own streams are among those that do.
copies AS (
    SELECT * FROM copies_and_waits
    QUALIFY
        NOT is_wait AND NOT is_warmup
        AND bool_or(is_wait) OVER (PARTITION BY device_id, stream_id) = bool_or(is_wait) OVER (PARTITION BY device_id)
)

SELECT
    device_id,
    task_uid,
    start_ns,
    duration_ns
FROM copies
SEMI JOIN (SELECT DISTINCT device_id, stream_id FROM kernel_runs) AS k USING (device_id, stream_id)
