-- One row per execution on a device: kernels, copies, events and the tasks of communication.
-- version: 1
-- grain: task_uid
SELECT
    t.device_id,                                          -- NPU number on its host
    t.task_uid,                                           -- unique in the capture; rises with device and start
    t.stream_id,                                          -- the queue it ran on
    t.task_id,                                            -- number on its stream; wraps, and repeats when a graph is replayed
    t.batch_id,                                           -- how often the stream's task ids had wrapped
    known_id(t.context_id) AS context_id,                 -- number of a sub-task within its task
    known_text(t.name) AS name,                           -- the operator's name; NULL for other tasks
    coalesce(
        known_text(t.core_type), known_text(fallback_type(t.host_type, t.device_type))
    ) AS task_type,                                       -- the core type of an operator, else the host's or the device's type
    known_text(t.host_type) AS host_task_type,            -- type at launch; NULL without a host record
    known_text(t.device_type) AS device_task_type,        -- type in the device's log
    t.block_num,                                          -- blocks on the main core type, as recorded: 0 at level 0
    t.mix_block_num,                                      -- blocks on the other core type of a mixed kernel
    t.start_ns,                                           -- ns since the epoch
    t.duration_ns,                                        -- time on the device
    t.end_ns,                                             -- start_ns + duration_ns
    known_id(t.connection_id) AS connection_id,           -- shared with the CANN call that launched it
    known_id(t.model_id) AS model_id,                     -- the graph it belongs to; NULL when launched op by op
    coalesce(t.is_wrapper, FALSE) AS is_wrapper,          -- it only encloses sub-tasks: leave it out of sums
    t.is_warmup                                           -- it started before collection began
FROM timed(rec_tasks) AS t
