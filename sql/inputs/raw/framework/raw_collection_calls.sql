-- One row per garbage collection. Its thread is not recorded, so it is put on the process's first.
-- version: 1
-- grain: call_uid
-- into: stored_calls
SELECT
    raw_call_uid('gc', row_id) AS call_uid,
    'gc' AS level,
    'GC' AS name,
    pid AS thread_id,
    start_ns,
    0 AS start_frac,
    end_ns - start_ns AS duration
FROM src_raw_collections
