-- One row per task or communication call that the framework ties to the operator that launched it.
-- version: 1
-- grain: task_uid, op_uid
SELECT
    NULL::BIGINT AS task_uid,   -- one of these two is set
    NULL::BIGINT AS op_uid,
    NULL::BIGINT AS call_uid    -- a row of rec_calls with level op
WHERE FALSE
