-- One row: what the writer needs to know of the trace before it writes.
-- version: 1
-- grain: none
SELECT
    min(origin_ns) AS origin_ns,
    max(tid) AS last_id,
    (SELECT count(*) FROM trace_arrows) AS arrows,
    coalesce(sum(events), 0) + 2 * (SELECT count(*) FROM trace_arrows) AS events
FROM trace_tracks
