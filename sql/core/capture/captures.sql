-- One row per capture.
-- version: 1
-- grain: capture_id
SELECT
    path,                        -- where it was read from
    input_kind,                  -- raw (the profiler's own files), sqlite (split databases), unified (one database) or text
    host,                        -- name of the machine
    pid,                         -- the profiled process
    NULL::VARCHAR AS job_id,     -- shared by the ranks that were recorded at the same time, on any host
    level,                       -- profiling level: 0, 1 or 2
    -- Only then is the profiler's own cost on the host small enough to trust free time.
    coalesce(is_minimal, input_kind IN ('sqlite', 'raw') AND level = 0) AS is_minimal,  -- level 0 without framework tracing
    counter_group,               -- which hardware counters were collected
    cann_version,                -- CANN release, where the capture says
    begin_ns AS start_ns,        -- start of collection, ns since the epoch
    end_ns                       -- end of collection; NULL after an interrupted run
FROM src_capture
