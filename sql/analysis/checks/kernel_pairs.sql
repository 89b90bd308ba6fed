-- One row per two groups of kernels that keep following each other on a stream. A kernel is the second of only one pair.
-- version: 1
-- grain: device_id, previous_group_id, group_id, is_starved
WITH neighbours AS (
    SELECT
        device_id,
        task_uid,
        group_id,
        duration_ns,
        lag(group_id) OVER stream AS previous_group_id,
        lag(duration_ns) OVER stream AS previous_ns
    FROM grouped_kernels
    WINDOW stream AS (PARTITION BY device_id, stream_id ORDER BY start_ns, task_uid)
),

pairs AS (
    SELECT
        n.*,
        (n.previous_ns + n.duration_ns) / (n.previous_ns + n.duration_ns + g.duration_ns) AS busy_share
    FROM neighbours AS n
    LEFT JOIN (SELECT * FROM idle_gaps WHERE cause = 'host_wait') AS g ON n.task_uid = g.next_task_uid
    WHERE n.previous_group_id IS NOT NULL
)

SELECT
    device_id,                                                                      -- NPU number on its host
    previous_group_id,                                                              -- the first kernel's row in kernel_groups
    group_id,                                                                       -- the second kernel's row in kernel_groups
    coalesce(busy_share < threshold('starved_pair_share'), FALSE) AS is_starved,    -- most of the pair's span is a wait for the second launch
    count(*) AS runs,                                                               -- how often the pair ran
    sum(duration_ns)::BIGINT AS total_ns,                                           -- summed time of the second kernels
    sum(least(previous_ns, duration_ns))::BIGINT AS shorter_ns                      -- summed time of the shorter kernel of each pair
FROM pairs
GROUP BY ALL
HAVING runs >= threshold('fusible_pair_runs')
ORDER BY ALL
