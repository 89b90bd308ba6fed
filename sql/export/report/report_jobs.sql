-- One row per job of which several ranks are loaded; the largest first.
-- version: 2
-- grain: position
SELECT
    row_number() OVER (ORDER BY j.ranks_loaded DESC, j.job_id ASC) AS position,
    j.* EXCLUDE (message),
    c.check_id,
    count(*) OVER () AS all_rows
FROM cluster_layouts AS j
LEFT JOIN job_causes AS c ON j.job_id = c.job_id AND c.position = 1
WHERE j.ranks_loaded > 1
ORDER BY j.ranks_loaded DESC, j.job_id ASC
LIMIT 3
