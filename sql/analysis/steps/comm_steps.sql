-- One row per communication call that belongs to a step.
-- version: 1
-- grain: op_uid
-- scope: private
SELECT
    k.op_uid,
    s.step_id
FROM comm_runs AS k
ASOF INNER JOIN steps AS s ON k.device_id = s.device_id AND k.start_ns >= s.start_ns
WHERE k.start_ns <= s.end_ns
