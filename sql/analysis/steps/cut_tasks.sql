-- One row per task in the iterations that the exports are cut to; none when nothing is cut.
-- version: 1
-- grain: task_uid
-- scope: private
WITH touching AS (
    SELECT
        t.task_uid,
        t.device_id,
        t.stream_id,
        t.task_id,
        t.batch_id,
        t.context_id,
        i.model_id,
        i.index_id
    FROM rec_tasks AS t
    ASOF INNER JOIN export_iterations AS i ON t.device_id = i.device_id AND t.start_ns <= i.end_ns
    WHERE t.duration >= i.tasks_from_ns - t.start_ns
),

-- An export of a graph knows only the launches of that graph; the tasks of others appear without their host fields.
launched AS (
    SELECT t.task_uid
    FROM touching AS t
    INNER JOIN rec_host_tasks AS h USING (device_id, stream_id, task_id, batch_id, context_id, model_id)
    WHERE h.request_id IN (0, t.index_id)
)

SELECT
    t.task_uid,
    t.index_id,
    t.model_id <> no_id() AND t.task_uid NOT IN (SELECT l.task_uid FROM launched AS l) AS is_foreign
FROM touching AS t
