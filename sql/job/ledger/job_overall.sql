-- One row per row of `overall`, with the waiting and transfer of the final ledger.
-- version: 1
-- grain: capture_id, device_id
-- replaces: overall by device_id
SELECT o.* REPLACE (
    CAST(if(o.unsplit_ns IS NULL, NULL, split_part_ns(l.wait_ns, l.unsplit_ns)) AS BIGINT) AS wait_ns,
    CAST(if(o.unsplit_ns IS NULL, NULL, split_part_ns(l.transmit_ns, l.unsplit_ns)) AS BIGINT) AS transmit_ns,
    CAST(if(o.unsplit_ns IS NULL, NULL, coalesce(l.unsplit_ns, 0)) AS BIGINT) AS unsplit_ns
)
FROM overall AS o
LEFT JOIN ledger_sums(call_stretches) AS l ON o.capture_id = l.capture_id AND o.device_id = l.device_id AND l.is_whole
