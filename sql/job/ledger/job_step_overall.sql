-- One row per row of `step_overall`, with the waiting and transfer of the final ledger.
-- version: 1
-- grain: capture_id, device_id, step_id
-- replaces: step_overall by device_id, step_id
SELECT o.* REPLACE (
    CAST(if(o.unsplit_ns IS NULL, NULL, split_part_ns(l.wait_ns, l.unsplit_ns)) AS BIGINT) AS wait_ns,
    CAST(if(o.unsplit_ns IS NULL, NULL, split_part_ns(l.transmit_ns, l.unsplit_ns)) AS BIGINT) AS transmit_ns,
    CAST(if(o.unsplit_ns IS NULL, NULL, coalesce(l.unsplit_ns, 0)) AS BIGINT) AS unsplit_ns
)
FROM step_overall AS o
LEFT JOIN ledger_sums(call_stretches) AS l ON o.capture_id = l.capture_id AND o.device_id = l.device_id AND o.step_id = l.step_id
