-- One row per AI CPU task as the task scheduler saw it. Only older chips report these.
-- version: 1
-- grain: none
SELECT
    a.device_id,                                          -- NPU number on its host
    a.stream_id,                                          -- the queue it ran on
    a.task_id,                                            -- number on its stream
    known_id(a.batch_id) AS batch_id,                     -- NULL unless the capture stores one
    a.start_ns,                                           -- ns since the epoch
    a.end_ns,                                             -- ns since the epoch
    a.is_warmup                                           -- it started before collection began
FROM with_warmup(rec_aicpu_scheduled) AS a
