-- One row per kind and cause of free time in the ledger, the lead-in included.
-- version: 2
-- grain: position
SELECT
    kind,
    cause,
    count(*) AS count,
    sum(duration_ns) AS total_ns,
    sum(duration_ns) / sum(sum(duration_ns)) OVER () AS share,
    max(duration_ns) AS max_ns,
    arg_max(host_call, (duration_ns, -start_ns)) AS longest_call,
    row_number() OVER (ORDER BY sum(duration_ns) DESC, kind ASC, cause ASC) AS position
FROM ledger
WHERE kind NOT IN ('computing', 'transfer', 'peer_wait', 'communication')
GROUP BY kind, cause
