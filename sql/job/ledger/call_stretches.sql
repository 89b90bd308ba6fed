-- One row per row of the ledger that is communication, split again by the waits that the whole job shows.
-- version: 1
-- grain: capture_id, device_id, start_ns
-- scope: private
-- The stored rows may have been split for other peers, so they are joined first.
WITH stored AS (
    SELECT
        *,
        start_ns - sum(duration_ns) OVER (PARTITION BY capture_id, device_id, op_uid ORDER BY start_ns) + duration_ns AS run
    FROM ledger
    WHERE kind IN ('peer_wait', 'transfer', 'communication')
),

joined AS (
    SELECT
        s.capture_id,
        s.rank,
        s.device_id,
        s.step_id,
        s.op_uid,
        w.start_ns + w.wait_ns AS waits_until_ns,
        w.knows_wait,
        min(s.start_ns) AS start_ns,
        max(s.end_ns) AS end_ns
    FROM stored AS s
    LEFT JOIN call_waits AS w ON s.capture_id = w.capture_id AND s.op_uid = w.op_uid
    GROUP BY s.capture_id, s.rank, s.device_id, s.step_id, s.op_uid, s.run, waits_until_ns, w.knows_wait
)

SELECT
    *,
    end_ns - start_ns AS duration_ns,
    FALSE AS is_lead_in
FROM split_waiting(joined)
