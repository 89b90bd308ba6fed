-- One row per task taken out of the queue, with the thread and the instant at which it was put in, if that is recorded.
-- The two are tied by task number, not by their order: the entries of two threads can overlap.
-- version: 1
-- grain: row_id
WITH enqueues AS (
    SELECT
        task_number,
        arg_max(thread_id, row_id) AS thread_id,
        arg_max(start_ns, row_id) AS start_ns
    FROM raw_queue_entries
    WHERE NOT is_dequeue
    GROUP BY task_number
)

SELECT
    d.row_id,
    d.thread_id,
    d.start_ns,
    d.end_ns,
    e.thread_id AS asking_thread_id,
    e.start_ns AS asked_ns
FROM raw_queue_entries AS d
LEFT JOIN enqueues AS e ON d.task_number = e.task_number
WHERE d.is_dequeue
