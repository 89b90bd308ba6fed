-- One row per plane of a section of the Communication timeline, with its thread and that of the section's calls.
-- version: 1
-- grain: device_id, group_name, is_aicpu, plane_id
-- scope: private
WITH claimed AS (
    SELECT * FROM comm_task_runs
    WHERE is_in_call OR call_id IS NOT NULL
)

SELECT * FROM section_planes(claimed, comm_runs)
