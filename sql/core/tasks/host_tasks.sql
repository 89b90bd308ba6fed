-- One row per task and context that the host launched, whether it ran or not.
-- version: 1
-- grain: none
WITH runs AS (
    SELECT
        device_id,
        stream_id,
        task_id,
        batch_id,
        context_id,
        count(*) AS executions
    FROM rec_tasks
    GROUP BY ALL
),

launched AS (
    SELECT
        *,
        launch_ns AS start_ns
    FROM rec_host_tasks
)

SELECT
    h.device_id,                                    -- NPU number on its host
    h.stream_id,                                    -- with the next three: the task key, as in tasks
    h.task_id,                                      -- number on its stream
    h.batch_id,                                     -- how often the stream's task ids had wrapped
    known_id(h.context_id) AS context_id,           -- number of a sub-task within its task
    known_id(h.request_id) AS request_id,           -- iteration of the model; 0 in a static graph
    known_id(h.model_id) AS model_id,               -- the graph it belongs to; NULL when launched op by op
    known_text(h.task_type) AS task_type,           -- KERNEL_AICORE, MEMCPY_ASYNC, ...
    known_text(h.kernel_name) AS kernel_name,       -- name of the binary, where the capture has it
    known_id(h.connection_id) AS connection_id,     -- shared with the CANN call that launched it
    h.launch_ns,                                    -- when it was launched, ns since the epoch
    coalesce(r.executions, 0) AS executions,        -- how often its key ran: 0 if never, several if a graph was replayed
    h.is_warmup                                     -- it was launched before collection began
FROM with_warmup(launched) AS h
LEFT JOIN runs AS r USING (device_id, stream_id, task_id, batch_id, context_id)
