-- One row per part of a gap that has a cause of its own. The parts of a gap cover it once; a gap without any is all of a kind.
-- version: 1
-- grain: device_id, start_ns
-- scope: private
WITH gap_windows AS NOT MATERIALIZED (
    SELECT
        device_id AS lane,
        start_ns,
        end_ns,
        { 'start_ns': start_ns, 'end_ns': end_ns, 'verdict': verdict } AS label
    FROM gaps
),

-- Where the launch is unknown, a collection or a compilation still explains its part of a gap.
host_windows AS (
    SELECT * FROM gap_windows
    WHERE label.verdict IN ('host_wait', 'unexplained')
),

host_calls_by_lane AS (
    SELECT
        *,
        device_id AS lane,
        start_ns AS call_start_ns,
        end_ns AS call_end_ns
    FROM host_activities
    WHERE device_id IN (SELECT w.lane FROM host_windows AS w)
),

host_time AS MATERIALIZED (
    SELECT * FROM interval_clip(host_calls_by_lane, host_windows)
    WHERE label.verdict = 'host_wait' OR activity NOT IN ('synchronize', 'operator')
),

copies AS MATERIALIZED (
    SELECT
        device_id AS lane,
        start_ns,
        end_ns,
        connection_id,
        model_id
    FROM tasks
    WHERE is_copy_task(task_type) AND NOT is_warmup
),

-- A copy that has been launched is work in the queue.
copy_states AS (
    SELECT lane, start_ns, end_ns, 'copy' AS kind FROM copies
    UNION ALL
    SELECT c.lane, max(a.end_ns) AS start_ns, c.start_ns AS end_ns, 'queued' AS kind
    FROM copies AS c
    INNER JOIN api_calls AS a ON c.connection_id = a.connection_id
    WHERE c.model_id IS NULL
    GROUP BY c.lane, c.start_ns
    HAVING c.start_ns - max(a.end_ns) > threshold('launch_latency_ns')
),

-- The first of these that holds at an instant decides.
claims AS MATERIALIZED (
    SELECT
        lane AS device_id,
        label.start_ns AS gap_start_ns,
        start_ns,
        end_ns,
        kind,
        if(kind = 'queued', 'held', NULL) AS cause,
        if(kind = 'copy', 0, 2) AS strength
    FROM interval_clip(copy_states, gap_windows)
    WHERE kind = 'copy' OR label.verdict IN ('host_wait', 'unexplained')
    UNION ALL BY NAME
    SELECT device_id, start_ns AS gap_start_ns, start_ns, least(end_ns, starting_until_ns) AS end_ns, 'outside' AS kind, 1 AS strength
    FROM gaps
    WHERE starting_until_ns > start_ns
    UNION ALL BY NAME
    SELECT device_id, start_ns AS gap_start_ns, launch_end_ns AS start_ns, end_ns, 'queued' AS kind, 'held' AS cause, 2 AS strength
    FROM gaps
    WHERE verdict = 'host_wait' AND end_ns - launch_end_ns > threshold('launch_latency_ns')
    UNION ALL BY NAME
    SELECT
        device_id,
        label.start_ns AS gap_start_ns,
        start_ns,
        end_ns,
        'host_wait' AS kind,
        activity AS cause,
        call_uid,
        name AS host_call,
        -- The framework's and CANN's public names say more than the Python frames around them or the calls inside.
        10 * list_position(activities(), activity) + coalesce(list_position(['op', 'mstx', 'acl'], level), 9) AS strength
    FROM host_time
    UNION ALL BY NAME
    -- Had the host not been blocked, it could have run ahead by as long, and the work after the call would be hidden.
    SELECT
        device_id,
        label.start_ns AS gap_start_ns,
        call_end_ns AS start_ns,
        least(2 * (call_end_ns - call_start_ns) + call_start_ns, label.end_ns) AS end_ns,
        'host_wait' AS kind,
        'after_synchronize' AS cause,
        call_uid,
        name AS host_call,
        10 * list_position(activities(), 'after_synchronize') + if(level = 'acl', 0, 1) AS strength
    FROM host_time
    WHERE activity = 'synchronize' AND call_start_ns < label.start_ns
),

all_claims AS (
    SELECT * FROM claims
    UNION ALL BY NAME
    SELECT
        g.device_id,
        g.start_ns AS gap_start_ns,
        g.start_ns,
        g.end_ns,
        gap_kind(g.verdict) AS kind,
        gap_cause(g.verdict) AS cause,
        1000 AS strength
    FROM gaps AS g
    SEMI JOIN claims AS c ON g.device_id = c.device_id AND g.start_ns = c.gap_start_ns
),

ordered_claims AS (
    SELECT
        * EXCLUDE (strength),
        device_id AS lane,
        (strength, start_ns, -end_ns, call_uid) AS priority
    FROM all_claims
)

SELECT * EXCLUDE (lane) FROM interval_winners(ordered_claims)
