-- One row per putting of a task into the queue, and per taking out: an end mark, and the start just before it.
-- The start of putting carries no task number yet.
-- version: 1
-- grain: row_id
WITH marks AS (
    SELECT
        row_id,
        thread_id,
        name,
        category,
        task_number,
        lag(CASE WHEN category % 2 = 0 THEN time_ns END) OVER (
            PARTITION BY thread_id, name, category // 2 ORDER BY time_ns, row_id
        ) AS start_ns,
        time_ns AS end_ns
    FROM src_raw_queue
)

SELECT
    * EXCLUDE (category),
    category = 3 AS is_dequeue
FROM marks
WHERE category IN (1, 3) AND start_ns IS NOT NULL
