-- One row per replayed job: its recorded time, and what its captures lack for an exact answer.
-- version: 1
-- grain: job_id
-- scope: private
WITH chosen AS (
    SELECT
        job_id,
        list(step_id ORDER BY step_id) AS step_ids,
        sum(weight) AS steps
    FROM replayed_steps
    WHERE weight > 0
    GROUP BY job_id
),

-- Replayed steps that stand for all steps of the job are measured against all of them.
covered AS (
    SELECT b.* FROM step_bounds AS b
    INNER JOIN chosen AS c ON b.job_id = c.job_id
    QUALIFY c.steps = count(DISTINCT b.step_id) OVER (PARTITION BY b.job_id) OR list_contains(c.step_ids, b.step_id)
),

members AS (
    SELECT
        job_id,
        member,
        coalesce('rank ' || any_value(rank), 'device ' || any_value(device_id)) AS label,
        any_value(has_kernels) AS has_kernels,
        sum(duration_ns) AS recorded_ns
    FROM covered
    GROUP BY job_id, member
),

unlaunched AS (
    SELECT member, bool_and(lacks_launch) AS is_all FROM replay_items
    WHERE role = 'kernel'
    GROUP BY member
    HAVING bool_or(lacks_launch)
),

open_calls AS (
    SELECT member, count(*) AS calls FROM replay_edges
    WHERE work = 'absent'
    GROUP BY member
)

SELECT
    m.job_id,
    max(m.recorded_ns)::BIGINT AS recorded_ns,
    any_value(c.steps)::BIGINT AS steps,
    any_value(c.step_ids) AS step_ids,
    list(m.label ORDER BY m.member) FILTER (t.twin IS NOT NULL) AS followers,
    list(o.label ORDER BY m.member) FILTER (t.twin IS NOT NULL) AS twins,
    list(m.label ORDER BY m.member) FILTER (t.twin IS NULL AND NOT m.has_kernels) AS without_kernels,
    list(m.label ORDER BY m.member) FILTER (u.is_all) AS without_host,
    list(m.label ORDER BY m.member) FILTER (NOT u.is_all) AS with_some_host,
    coalesce(sum(a.calls), 0)::BIGINT AS calls_with_absent_ranks,
    bool_or(m.has_kernels AND u.is_all IS NOT TRUE) AS has_host
FROM members AS m
INNER JOIN chosen AS c ON m.job_id = c.job_id
LEFT JOIN twins AS t ON m.member = t.member
LEFT JOIN members AS o ON t.twin = o.member
LEFT JOIN unlaunched AS u ON m.member = u.member
LEFT JOIN open_calls AS a ON m.member = a.member
GROUP BY m.job_id
