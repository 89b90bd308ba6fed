-- One row per stretch of a communication call in the final ledger.
-- version: 1
-- grain: capture_id, device_id, start_ns
-- replaces: ledger by op_uid
SELECT
    s.*,
    if(s.kind = 'peer_wait', c.cause, NULL) AS cause,
    NULL::BIGINT AS host_call_uid,
    NULL::VARCHAR AS host_call,
    NULL::BIGINT AS next_task_uid
FROM call_stretches AS s
LEFT JOIN wait_causes AS c ON s.capture_id = c.capture_id AND s.op_uid = c.op_uid
WHERE s.op_uid IS NOT NULL
