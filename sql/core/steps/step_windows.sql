-- One row per step_lane and window of time that belongs to one step, or to none: `label` is the step_id or NULL.
-- version: 1
-- grain: lane, start_ns
-- scope: private
-- Each lane has its own border between two steps, so a call that outlasts its step does not take the next step's
-- kernels with it. The windows of a lane cover all time once.
WITH lane_steps AS (
    SELECT
        step_lane(s.device_id, t.track) AS lane,
        s.step_id,
        s.start_ns,
        s.end_ns,
        CASE t.track WHEN 'computing' THEN s.first_kernel_ns WHEN 'communication' THEN s.first_call_ns END AS first_ns,
        if(t.track = 'computing', s.last_kernel_ns, s.last_call_ns) AS last_ns
    FROM step_extents AS s
    CROSS JOIN (VALUES ('computing'), ('communication'), ('free')) AS t (track)
),

reaches AS (
    SELECT
        *,
        least(end_ns, greatest(last_ns, coalesce(lead(first_ns) OVER in_time, end_ns))) AS reach_ns
    FROM lane_steps
    WINDOW in_time AS (PARTITION BY lane ORDER BY start_ns, step_id)
),

own_windows AS (
    SELECT
        lane,
        step_id,
        greatest(least(start_ns, first_ns), max(reach_ns) OVER earlier) AS from_ns,
        reach_ns
    FROM reaches
    WINDOW earlier AS (PARTITION BY lane ORDER BY start_ns, step_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
    QUALIFY from_ns < reach_ns
),

borders AS (
    SELECT
        lane,
        unnest([from_ns, reach_ns]) AS start_ns,
        unnest([step_id, NULL]) AS step_id
    FROM own_windows
    UNION ALL
    SELECT
        step_lane(device_id, unnest(['computing', 'communication', 'free'])) AS lane,
        -1 AS start_ns,
        NULL AS step_id
    FROM spans
)

SELECT
    lane,
    start_ns,
    lead(start_ns, 1, 9223372036854775807) OVER (PARTITION BY lane ORDER BY start_ns) AS end_ns,
    max(step_id) AS label
FROM borders
GROUP BY lane, start_ns
