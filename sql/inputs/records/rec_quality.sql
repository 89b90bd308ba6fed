-- One row per count of something dropped, unmatched, repaired or missing. A count of 0 says nothing. This query gives
-- what reading the files noted, and other stages add rows with `into`. The last three columns let `quality` size a loss.
-- version: 2
-- grain: none
SELECT
    device_id,
    code,
    severity,                     -- the least it can be: warning if it shows damage, info if it can be ordinary
    count,
    message,
    concerns,                     -- the table whose rows are counted: kernels, comm_ops, comm_tasks, api_calls or steps
    NULL::BIGINT AS duration_ns,  -- their time, if it is known
    NULL::BOOLEAN AS is_kept      -- they are in that table, but lack something; otherwise the table lacks them
FROM src_notes
