-- One row per communication call and rank, point to point too: how long it waited for the last rank to arrive.
-- These are times of the whole call. Only its uncovered part, in which no kernel ran, is in the ledger and in `overall`.
-- version: 2
-- grain: capture_id, op_uid
-- inline: true
WITH uncovered AS (
    SELECT
        capture_id,
        op_uid,
        sum(if(kind = 'peer_wait', duration_ns, 0)) AS wait_ns,
        sum(if(kind = 'transfer', duration_ns, 0)) AS transmit_ns
    FROM call_stretches
    GROUP BY capture_id, op_uid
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
    w.wait_ns,                                   -- until the last rank came; for an unmatched call, comm_ops.own_wait_ns
    w.duration_ns - w.wait_ns AS transmit_ns,    -- the rest: in a complete call, the shortest duration on any rank
    w.absent_ns AS absent_wait_ns,               -- the part of wait_ns spent on ranks that are not loaded; NULL if unmatched
    l.rank AS last_rank,                         -- the rank that came last; NULL if unknown or not loaded
    w.is_matched,                                -- the call was found on another rank too, or needs none
    w.is_complete,                               -- it was found on all its ranks; NULL if their number is unknown
    w.meeting_id,                                -- the same for one call on all its ranks; NULL if unmatched
    if(w.wait_ns IS NULL, NULL, coalesce(u.wait_ns, 0)) AS uncovered_wait_ns,          -- the call's peer_wait in the ledger
    if(w.knows_wait, coalesce(u.transmit_ns, 0), NULL) AS uncovered_transmit_ns        -- the call's transfer in the ledger
FROM call_waits AS w
LEFT JOIN uncovered AS u ON w.capture_id = u.capture_id AND w.op_uid = u.op_uid
LEFT JOIN job_devices AS l ON w.last_member = l.member
