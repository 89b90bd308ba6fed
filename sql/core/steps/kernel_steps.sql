-- One row per kernel that belongs to a step.
-- version: 1
-- grain: task_uid
-- scope: private
-- inline: true
SELECT
    task_uid,
    step_id
FROM work_steps
WHERE task_uid IS NOT NULL
