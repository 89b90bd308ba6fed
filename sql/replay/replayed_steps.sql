-- One row per step that was replayed for critical_path and savings: every step of a small job, else a few that stand
-- for the others. The steps are sorted by length and cut into groups, and the middle one of each group is taken.
-- The step before it is replayed too: in a pipeline, one rank begins a step while another still ends the last.
-- version: 1
-- grain: job_id, step_id
WITH job_steps AS (
    SELECT
        job_id,
        step_id,
        max(duration_ns) AS duration_ns,
        sum(items) AS items
    FROM step_bounds
    GROUP BY job_id, step_id
),

sized AS (
    SELECT
        *,
        avg(items) OVER job AS mean_items,
        sum(items) OVER job <= threshold('replay_all_work') OR count(*) OVER job = 1 AS is_whole,
        -- A stall or a first compilation happens once, so its step stands only for itself.
        row_number() OVER (PARTITION BY job_id ORDER BY duration_ns DESC, step_id ASC) = 1
        AND duration_ns > (1 + threshold('replay_long_step_share')) * median(duration_ns) OVER job AS is_unusual,
        greatest(1, floor(least(threshold('replay_typical_steps'), threshold('replay_all_work') / (2 * mean_items)))) AS typical_steps
    FROM job_steps
    WINDOW job AS (PARTITION BY job_id)
),

grouped AS (
    SELECT
        *,
        CASE
            WHEN is_whole THEN step_id
            WHEN is_unusual THEN -1
            ELSE ntile(least(typical_steps, 1e9)::BIGINT) OVER (PARTITION BY job_id, is_unusual ORDER BY duration_ns, step_id)
        END AS step_group
    FROM sized
    WHERE mean_items <= threshold('replay_step_work')
),

weighted AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY job_id, step_group) AS group_size,
        row_number() OVER (PARTITION BY job_id, step_group ORDER BY duration_ns, step_id) = (group_size + 1) // 2 AS is_middle
    FROM grouped
)

SELECT
    job_id,                                   -- its row in jobs
    step_id,                                  -- as in steps
    duration_ns,                              -- on the rank that takes longest, until its work is done
    if(is_middle, group_size, 0) AS weight,   -- how many steps it stands for; 0 if it only leads up to the next
    is_whole                                  -- all steps of the job are replayed, each for itself
FROM weighted
QUALIFY is_middle OR lead(is_middle) OVER (PARTITION BY job_id ORDER BY step_id)
ORDER BY job_id, step_id
