-- One row per communication call that belongs to a step.
-- version: 1
-- grain: op_uid
-- scope: private
-- inline: true
SELECT
    op_uid,
    step_id
FROM work_steps
WHERE op_uid IS NOT NULL
