-- One row per kernel that belongs to a step.
-- version: 1
-- grain: task_uid
-- scope: private
SELECT
    k.task_uid,
    s.step_id
FROM kernel_runs AS k
ASOF INNER JOIN steps AS s ON k.device_id = s.device_id AND k.start_ns >= s.start_ns
WHERE k.start_ns <= s.end_ns
