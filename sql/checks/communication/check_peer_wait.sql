-- Does the device wait for other ranks, beyond the waits that a cause of the job explains?
-- version: 2
-- grain: capture_id, device_id
-- into: check_results
WITH by_rank AS (
    SELECT
        capture_id,
        device_id,
        last_rank,
        sum(wait_ns) AS wait_ns,
        coalesce(sum(wait_ns) FILTER (is_complete IS NOT TRUE AND last_rank IS NULL), 0) AS unmatched_ns,
        max((wait_ns, -op_uid, name)) AS longest
    FROM exposed_calls
    WHERE wait_ns > 0
    GROUP BY ALL
),

waits AS (
    SELECT
        capture_id,
        device_id,
        sum(wait_ns)::BIGINT AS total_ns,
        2 * sum(unmatched_ns) > total_ns AS is_unmatched,
        arg_max(last_rank, (wait_ns, -last_rank)) AS last_rank,
        arg_max(wait_ns, (wait_ns, -last_rank)) FILTER (last_rank IS NOT NULL) AS last_rank_ns,
        max(longest)[3] AS longest
    FROM by_rank
    GROUP BY capture_id, device_id
)

SELECT
    capture_id,
    device_id,
    'peer_wait' AS check_id,
    -- Matched calls split the time even where the capture's own records cannot.
    CASE WHEN coalesce(d.wait_ns, 0) = 0 THEN d.needs_transfers END AS lacks,
    (w.total_ns >= threshold('device_wait_share') * d.run_ns) IS NOT TRUE AS is_clean,
    w.total_ns AS cost_ns,
    w.longest AS place,
    json_object(
        'last_rank', w.last_rank, 'last_rank_ns', w.last_rank_ns, 'elsewhere_ns', nullif(d.wait_ns - w.total_ns, 0),
        if(w.is_unmatched AND (j.ranks_loaded >= j.ranks_expected) IS NOT TRUE, 'peers_absent', 'peers_loaded'), TRUE
    ) AS facts,
    ledger_call_evidence(d.this_device, 'kind = ''peer_wait'' AND cause IS NULL') AS evidence_sql
FROM checked_devices AS d
LEFT JOIN waits AS w USING (capture_id, device_id)
LEFT JOIN jobs AS j USING (job_id)
