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

runs AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY end_node ORDER BY position)
        - row_number() OVER (PARTITION BY end_node, member, kind, cause, task_uid, op_uid ORDER BY position) AS run
    FROM completed
),

stretches AS MATERIALIZED (
    SELECT
        r.end_node, m.capture_id, m.rank, m.device_id, r.kind, r.cause, r.task_uid, r.op_uid,
        max(r.position) AS position,
        min(r.start_ns)::BIGINT AS start_ns,
        sum(r.length_ns)::BIGINT AS duration_ns
    FROM runs AS r
    INNER JOIN (SELECT DISTINCT member, capture_id, rank, device_id FROM replay_windows) AS m ON r.member = m.member
    GROUP BY r.end_node, m.capture_id, m.rank, m.device_id, r.kind, r.cause, r.task_uid, r.op_uid, r.run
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
