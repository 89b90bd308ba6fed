-- One row per communication call and rank, point to point too: how long it waited for the last rank to arrive.
-- version: 1
-- grain: capture_id, op_uid
-- inline: true
WITH waits AS (
    SELECT
        g.job_id,
        o.capture_id,
        o.rank,
        o.device_id,
        o.op_uid,
        g.group_name,
        o.name,
        o.is_p2p,
        o.step_id,
        o.start_ns,
        o.duration_ns,
        s.last_member,
        s.absent_ns,
        coalesce(s.member IS NOT NULL OR g.size = 1, FALSE) AS is_matched,
        CASE WHEN s.member IS NOT NULL THEN s.is_complete ELSE is_matched END AS is_complete,
        CASE
            WHEN s.member IS NOT NULL THEN s.early_ns + s.absent_ns
            WHEN g.size = 1 THEN 0
            WHEN o.peer_wait_ns > o.duration_ns THEN o.duration_ns
            ELSE o.peer_wait_ns
        END AS wait_ns
    FROM comm_ops AS o
    INNER JOIN member_groups AS g
        ON
            o.capture_id = g.capture_id AND o.device_id = g.device_id
            AND group_key(o.group_hash, o.group_name, o.name) = g.group_key
    LEFT JOIN shared_calls AS s ON g.member = s.member AND o.op_uid = s.op_uid
    WHERE NOT o.is_warmup
)

SELECT
    w.job_id,                                    -- its row in jobs
    w.capture_id,                                -- the capture of this rank
    w.rank,                                      -- NULL if unknown
    w.device_id,                                 -- NPU number on its host
    w.op_uid,                                    -- its row in comm_ops
    w.group_name,                                -- its row in comm_groups
    w.name,                                      -- as in comm_ops
    w.is_p2p,                                    -- it is between two ranks, not the whole group
    w.step_id,                                   -- NULL between steps
    w.start_ns,                                  -- ns since the epoch, on this rank's clock
    w.duration_ns,                               -- wait_ns + transmit_ns
    w.wait_ns,                                   -- until the last rank came; for an unmatched call, its own peer_wait_ns
    w.duration_ns - w.wait_ns AS transmit_ns,    -- the rest: in a complete call, the shortest duration on any rank
    w.absent_ns AS absent_wait_ns,               -- the part of wait_ns spent on ranks that are not loaded; NULL if unmatched
    l.rank AS last_rank,                         -- the rank that came last; NULL if unknown or not loaded
    w.is_matched,                                -- the call was found on another rank too, or needs none
    w.is_complete                                -- it was found on all its ranks; NULL if their number is unknown
FROM waits AS w
LEFT JOIN job_devices AS l ON w.last_member = l.member
