-- One row per entry of the task queue, named as the vendor names it.
-- version: 1
-- grain: call_uid
-- into: stored_calls
-- inline: true
SELECT
    raw_call_uid('queue', e.row_id) AS call_uid,
    'queue' AS level,
    CASE
        WHEN e.is_dequeue THEN concat('Dequeue@', e.name)
        WHEN e.task_number IN (SELECT d.task_number FROM raw_queue_entries AS d WHERE d.is_dequeue)
            THEN concat('Enqueue@', e.name)
        ELSE 'Enqueue'
    END AS name,
    e.thread_id,
    e.start_ns,
    0 AS start_frac,
    e.end_ns - e.start_ns AS duration
FROM raw_queue_entries AS e
