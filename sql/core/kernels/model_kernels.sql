-- One row per kernel, as the search for layers reads it.
-- version: 1
-- grain: task_uid
-- scope: private
-- inline: true
SELECT
    device_id,
    task_uid,
    operator_id,
    coalesce(stream_id, -1) AS stream_id,
    start_ns,
    end_ns,
    -- A kernel that only drives a collective comes at no fixed place among the others.
    CAST(is_communication AND NOT is_exchange AS BIGINT) AS is_aside,
    is_warmup
FROM kernel_runs
