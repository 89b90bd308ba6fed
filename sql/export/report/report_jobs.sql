-- One row per job of which several ranks are loaded; the largest first.
-- version: 1
-- grain: position
SELECT
    *,
    count(*) OVER () AS all_rows,
    row_number() OVER (ORDER BY ranks_loaded DESC, start_ns ASC, job_id ASC) AS position
FROM jobs
WHERE ranks_loaded > 1
ORDER BY position
LIMIT 3
