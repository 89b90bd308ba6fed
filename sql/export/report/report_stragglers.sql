-- One row per rank among those of a job that keep the others waiting longest.
-- version: 1
-- grain: position
WITH ranked AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY job_id
            ORDER BY is_slow DESC, reason IS NULL ASC, caused_wait_ns DESC, rank ASC, capture_id ASC, device_id ASC
        ) AS place
    FROM stragglers
    SEMI JOIN report_jobs USING (job_id)
    WHERE caused_wait_ns IS NOT NULL
)

SELECT
    *,
    row_number() OVER (ORDER BY job_id, place) AS position
FROM ranked
WHERE place <= 8
