-- One row per slice without its text, for the stages that lay the trace out.
-- version: 1
-- grain: none
SELECT
    track,
    start_ns,
    end_ns,
    may_overlap,
    launch_key
FROM trace_slices
