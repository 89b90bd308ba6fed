-- One row per device and check: whether it fired, was clean, or lacked its data and was skipped. What holds up a job has
-- a row on the device that has its finding.
-- version: 3
-- grain: capture_id, device_id, check_id
-- files: per capture
WITH statuses AS (
    SELECT
        capture_id,
        device_id,
        check_id,
        min(lacks) AS lacks,
        min(needs) AS needs,
        bool_or(lacks IS NULL AND needs IS NULL AND is_clean IS NOT TRUE) AS has_fired
    FROM check_results
    GROUP BY ALL
)

SELECT
    s.capture_id,  -- the capture: a slug of its folder's name and a hash of its metadata
    d.rank,        -- rank of the device in its job; NULL if unknown
    s.device_id,   -- NPU number on its host; NULL for a capture without devices
    s.check_id,    -- as in findings
    CASE
        WHEN s.has_fired THEN 'fired'
        WHEN coalesce(s.lacks, s.needs) IS NOT NULL THEN 'skipped'
        ELSE 'clean'
    END AS status, -- fired, clean (it looked and found nothing) or skipped (it could not look)
    coalesce(s.needs, phrase('needs', s.lacks)) AS needs,  -- the data that a skipped check lacked, and the profiler option that records it
    s.lacks,       -- the same as a code, such as pipes or launches; NULL for a user's check
    s.check_id IN (SELECT c.check_id FROM job_causes AS c) AS is_verdict  -- it found what holds up a whole job
FROM statuses AS s
LEFT JOIN checked_devices AS d ON s.capture_id = d.capture_id AND s.device_id = d.device_id
ORDER BY s.capture_id, s.device_id, s.check_id
