-- One row per stretch of a step's critical path: the chain of work, across ranks, that the end of the step waited for.
-- The stretches of a step add up to its duration_ns in replayed_steps. `ascendql path --step` gives any other step.
-- version: 1
-- grain: job_id, step_id, position
WITH on_path AS MATERIALIZED (
    SELECT
        p.end_node,
        p.position,
        e.member,
        CASE
            WHEN e.work = 'kernel' THEN 'computing'
            WHEN e.work = 'transfer' THEN if(e.cause = 'unsplit', 'communication', 'transfer')
            WHEN e.work = 'absent' THEN 'peer_wait'
            WHEN e.work = 'host' OR e.cause = 'synchronize' THEN 'host_wait'
            WHEN e.cause = 'copy' THEN 'copy'
            WHEN e.work = 'queued' OR e.kind = 'task' THEN 'queued'
            ELSE 'unexplained'
        END AS kind,
        CASE
            WHEN e.work = 'host' OR e.cause = 'synchronize' THEN e.cause
            WHEN e.work = 'queued' AND e.kind IN ('launch', 'graph') THEN 'launch_delay'
            WHEN e.kind = 'twin' THEN 'behind_twin'
        END AS cause,
        CASE WHEN e.work = 'kernel' OR e.cause = 'copy' THEN e.uid END AS task_uid,
        CASE WHEN e.work IN ('transfer', 'absent') THEN e.uid END AS op_uid,
        e.target_ns - p.length_ns AS start_ns,
        p.length_ns
    FROM path_edges AS p
    INNER JOIN replay_edges AS e ON p.edge = e.edge
),

-- The path can reach the first record of a rank before it reaches the start of the step.
completed AS (
    SELECT * FROM on_path
    WHERE length_ns > 0
    UNION ALL BY NAME
    SELECT
        p.end_node,
        max(p.position) + 1 AS position,
        arg_max(p.member, p.position) AS member,
        'unexplained' AS kind,
        'not_begun' AS cause,
        w.duration_ns - sum(p.length_ns) AS length_ns,
        arg_max(p.start_ns, p.position) - w.duration_ns + sum(p.length_ns) AS start_ns
    FROM on_path AS p
    INNER JOIN replay_windows AS w ON p.end_node = w.end_node
    GROUP BY p.end_node, w.duration_ns
    HAVING w.duration_ns > sum(p.length_ns)
),

-- The instants before and after which the ledger calls a device's idle time outside; NULL where it has no such time.
run_bounds AS (
    SELECT
        capture_id,
        device_id,
        min(start_ns) FILTER (kind NOT IN ('outside', 'copy')) AS first_ns,
        max(start_ns + duration_ns) FILTER (kind NOT IN ('outside', 'copy')) AS last_ns,
        CASE WHEN min(start_ns) FILTER (kind = 'outside') < first_ns THEN first_ns END AS work_start_ns,
        CASE WHEN max(start_ns) FILTER (kind = 'outside') >= last_ns THEN last_ns END AS end_ns
    FROM ledger
    GROUP BY capture_id, device_id
),

outside_lengths AS (
    SELECT
        c.*,
        m.capture_id,
        m.rank,
        m.device_id,
        if(c.kind IN ('host_wait', 'queued', 'unexplained'), 1, 0) AS is_idle,
        least(c.length_ns, greatest(0, b.work_start_ns - c.start_ns)) * is_idle AS before_ns,
        least(c.length_ns, greatest(0, c.start_ns + c.length_ns - b.end_ns)) * is_idle AS after_ns
    FROM completed AS c
    INNER JOIN (SELECT DISTINCT member, capture_id, rank, device_id FROM replay_windows) AS m ON c.member = m.member
    LEFT JOIN run_bounds AS b ON m.capture_id = b.capture_id AND m.device_id = b.device_id
),

-- Each edge in up to three parts, from its end backwards.
parts AS (
    SELECT * REPLACE (
        3 * position + unnest([0, 1, 2]) AS position,
        unnest(['outside', kind, 'outside']) AS kind,
        unnest([NULL, cause, NULL]) AS cause,
        start_ns + unnest([length_ns - after_ns, before_ns, 0]) AS start_ns,
        unnest([after_ns, length_ns - before_ns - after_ns, before_ns]) AS length_ns
    )
    FROM outside_lengths
),

runs AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY end_node ORDER BY position)
        - row_number() OVER (PARTITION BY end_node, member, kind, cause, task_uid, op_uid ORDER BY position) AS run
    FROM parts
    WHERE length_ns > 0
),

stretches AS MATERIALIZED (
    SELECT
        end_node, capture_id, rank, device_id, kind, cause, task_uid, op_uid,
        max(position) AS position,
        min(start_ns)::BIGINT AS start_ns,
        sum(length_ns)::BIGINT AS duration_ns
    FROM runs
    GROUP BY end_node, capture_id, rank, device_id, kind, cause, task_uid, op_uid, run
),

kernel_types AS (
    SELECT k.capture_id, k.task_uid, coalesce(k.op_type, k.name) AS name FROM kernels AS k
    SEMI JOIN stretches AS s ON k.task_uid = s.task_uid AND k.capture_id = s.capture_id
)

SELECT
    w.job_id,                                     -- its row in jobs
    w.step_id,                                    -- as in steps
    row_number() OVER (PARTITION BY s.end_node ORDER BY s.position DESC) AS position,  -- its place on the path, from 1
    s.capture_id,                                 -- the capture of its rank
    s.rank,                                       -- the rank that the path runs through here; NULL if unknown
    s.device_id,                                  -- NPU number on its host
    s.kind,                                       -- as in the ledger; peer_wait is a wait for a rank that is not loaded
    coalesce(k.name, o.kind, s.cause) AS name,    -- the kernel's type, the call's kind, the host's activity, or launch_delay, behind_twin or not_begun
    s.task_uid,                                   -- of computing and copy: its row in tasks
    s.op_uid,                                     -- of communication: its row in comm_ops
    s.start_ns,                                   -- ns since the epoch, on this rank's clock
    s.duration_ns                                 -- length of the stretch
FROM stretches AS s
INNER JOIN replay_windows AS w ON s.end_node = w.end_node
LEFT JOIN kernel_types AS k ON s.capture_id = k.capture_id AND s.task_uid = k.task_uid
LEFT JOIN comm_ops AS o ON s.capture_id = o.capture_id AND s.op_uid = o.op_uid
ORDER BY w.job_id ASC, w.step_id ASC, s.position DESC
