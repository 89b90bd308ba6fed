-- One row per device of a job that has several. Without any, the stages that compare ranks are skipped.
-- version: 1
-- grain: member
-- scope: private
SELECT * FROM job_devices
WHERE job_size > 1 AND device_id IS NOT NULL
