-- One row per job, pipeline stage and block of the model.
-- version: 1
-- grain: job_id, stage, block
SELECT * FROM stage_blocks
SEMI JOIN report_jobs USING (job_id)
