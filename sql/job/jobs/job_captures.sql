-- One row per capture, with the job that it belongs to.
-- version: 1
-- grain: capture_id
-- replaces: captures by capture_id
SELECT DISTINCT c.* REPLACE (j.job_id AS job_id)
FROM captures AS c
INNER JOIN job_devices AS j ON c.capture_id = j.capture_id
