-- One row per communication call that is not a kernel. Such calls often lie between the passes of a model.
-- version: 1
-- grain: none
-- scope: private
-- inline: true
SELECT
    device_id,
    start_ns,
    end_ns,
    CAST(coalesce(kind IN ('send', 'receive', 'batchSendRecv'), FALSE) AS BIGINT) AS is_p2p
FROM comm_runs
WHERE task_uid IS NULL
