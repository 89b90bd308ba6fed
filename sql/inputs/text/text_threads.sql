-- One row per thread of the trace that has a name.
-- version: 1
-- grain: pid, tid
SELECT
    pid,
    tid,
    min(json_extract_string(args, '/name')) AS thread
FROM src_trace
WHERE ph = 'M' AND name = 'thread_name'
GROUP BY pid, tid
