-- One row per device without kernels that has a twin: the nearest rank of its stage that has kernels, and makes calls.
-- version: 1
-- grain: member
-- scope: private
WITH members AS (
    SELECT DISTINCT job_id, member, stage, has_kernels FROM replay_windows
    SEMI JOIN replay_meetings USING (member)
)

SELECT
    m.member,
    arg_min(t.member, (abs(t.member - m.member), t.member)) AS twin
FROM members AS m
INNER JOIN members AS t ON m.job_id = t.job_id AND m.stage IS NOT DISTINCT FROM t.stage
WHERE NOT m.has_kernels AND t.has_kernels
GROUP BY m.member
