-- One row per kind of step of a serving job.
-- version: 1
-- grain: job_id, kind
SELECT * FROM step_kinds
WHERE kind <> 'train'
ORDER BY job_id, kind
LIMIT 30
