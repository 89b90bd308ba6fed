-- One row per communication group that the report lists for a job: the incomplete ones first.
-- version: 2
-- grain: job_id, place
WITH ranked AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY job_id) AS all_rows,
        sum(CASE WHEN NOT is_complete THEN 1 ELSE 0 END) OVER (PARTITION BY job_id) AS incomplete,
        row_number() OVER (PARTITION BY job_id ORDER BY is_complete ASC, size DESC, calls DESC, group_name ASC, group_hash ASC) AS place
    FROM comm_groups
    SEMI JOIN report_jobs USING (job_id)
)

SELECT
    job_id,
    place,
    coalesce(group_name, group_hash) AS group_name,
    role,
    size,
    ranks_loaded,
    is_complete,
    calls,
    incomplete,
    all_rows
FROM ranked
WHERE place <= 100
