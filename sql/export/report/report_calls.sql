-- One row per kind of communication call and group, among those that take longest.
-- version: 1
-- grain: position
WITH waits AS (
    SELECT
        capture_id,
        op_uid,
        CASE WHEN bool_or(kind <> 'communication') THEN sum(if(kind = 'peer_wait', duration_ns, 0)) END AS uncovered_wait_ns
    FROM ledger
    WHERE op_uid IS NOT NULL
    GROUP BY capture_id, op_uid
)

SELECT
    kind,
    group_name,
    count(*) AS count,
    sum(duration_ns) AS total_ns,
    sum(duration_ns) / nullif(sum(sum(duration_ns)) OVER (), 0) AS share,
    max(duration_ns) AS max_ns,
    sum(uncovered_wait_ns) AS wait_ns,
    sum(size_bytes) AS size_bytes,
    count(*) OVER () AS all_rows,
    row_number() OVER (ORDER BY sum(duration_ns) DESC, kind ASC, group_name ASC) AS position
FROM comm_ops
LEFT JOIN waits USING (capture_id, op_uid)
WHERE NOT is_warmup
GROUP BY kind, group_name
ORDER BY position
LIMIT 10
