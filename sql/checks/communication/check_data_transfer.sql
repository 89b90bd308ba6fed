-- Does the device stand still while communication calls move data? Calls that another finding counts are left out.
-- version: 2
-- grain: capture_id, device_id
-- into: check_results
WITH transfers AS (
    SELECT
        capture_id,
        device_id,
        sum(c.transfer_ns)::BIGINT AS total_ns,
        arg_max(c.name, (c.transfer_ns, -op_uid)) AS longest
    FROM exposed_calls AS c
    ANTI JOIN counted_faults USING (capture_id, device_id, op_uid)
    GROUP BY ALL
)

SELECT
    capture_id,
    device_id,
    'data_transfer' AS check_id,
    -- Matched calls split the time even where the capture's own records cannot.
    CASE WHEN coalesce(t.total_ns, 0) = 0 THEN d.needs_transfers END AS lacks,
    (t.total_ns >= threshold('device_wait_share') * d.run_ns) IS NOT TRUE AS is_clean,
    t.total_ns AS cost_ns,
    t.longest AS place,
    json_object('elsewhere_ns', nullif(d.transmit_ns - t.total_ns, 0)) AS facts,
    ledger_call_evidence(d.this_device, concat('kind = ''transfer''', CASE
        WHEN d.transmit_ns > t.total_ns THEN ' AND op_uid NOT IN (SELECT op_uid FROM finding_parts WHERE op_uid IS NOT NULL AND ' || d.this_device || ')'
    END)) AS evidence_sql
FROM checked_devices AS d
LEFT JOIN transfers AS t USING (capture_id, device_id)
