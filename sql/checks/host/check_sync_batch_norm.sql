-- Does the model synchronise its batch statistics across ranks?
-- version: 2
-- grain: capture_id, device_id
-- into: check_results
SELECT
    d.capture_id,
    d.device_id,
    'sync_batch_norm' AS check_id,
    d.needs_operators AS lacks,
    (c.calls >= threshold('sync_batch_norm_calls')) IS NOT TRUE AS is_clean,
    c.name AS place,
    json_object('calls', c.calls, 'calls_ns', c.total_ns) AS facts,
    'SELECT name, calls, total_ns, longest_ns FROM call_totals WHERE ' || capture_filter(d.capture_id)
    || ' AND level = ''op'' AND name = ''SyncBatchNorm''' AS evidence_sql
FROM checked_devices AS d
LEFT JOIN call_totals AS c ON d.capture_id = c.capture_id AND c.level = 'op' AND c.name = 'SyncBatchNorm'
