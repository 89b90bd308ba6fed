-- Does the device stand still in calls that the capture cannot split into waiting and transfer? A device that does not
-- gets no row: peer_wait and data_transfer speak for it.
-- version: 2
-- grain: capture_id, device_id
-- into: check_results
WITH unsplit AS (
    SELECT
        capture_id,
        device_id,
        sum(total_ns)::BIGINT AS total_ns
    FROM ledger_totals
    WHERE kind = 'communication'
    GROUP BY ALL
),

longest_calls AS (
    SELECT
        capture_id,
        device_id,
        arg_max(name, (unsplit_ns, -op_uid)) AS name
    FROM exposed_calls
    WHERE unsplit_ns > 0
    GROUP BY ALL
)

SELECT
    capture_id,
    device_id,
    'uncovered_communication' AS check_id,
    u.total_ns AS cost_ns,
    c.name AS place,
    json_object(
        'peers_absent', coalesce(j.ranks_loaded < j.ranks_expected, j.ranks_loaded = 1),
        'size_unknown', (j.ranks_expected IS NULL AND j.ranks_loaded > 1)
    ) AS facts,
    ledger_call_evidence(d.this_device, 'kind = ''communication''') AS evidence_sql
FROM checked_devices AS d
INNER JOIN unsplit AS u USING (capture_id, device_id)
LEFT JOIN longest_calls AS c USING (capture_id, device_id)
LEFT JOIN jobs AS j USING (job_id)
WHERE u.total_ns >= threshold('device_wait_share') * d.run_ns
