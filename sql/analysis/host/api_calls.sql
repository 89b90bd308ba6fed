-- One row per host call, of CANN or of the framework. Calls nest, so their durations must not be summed across levels.
-- version: 1
-- grain: call_uid
-- inline: true
SELECT
    call_uid,        -- unique in the capture
    level,           -- CANN: acl, model, node, runtime, communication. Framework: op, queue, python, mstx, gc
    name,            -- the function, operator or range
    item,            -- what a CANN call worked on, such as the operator of a launch
    thread_id,       -- the host thread
    connection_id,   -- shared with the tasks that a CANN call launched
    start_ns,        -- ns since the epoch
    duration_ns,     -- time on the host
    end_ns,          -- start_ns + duration_ns
    input_shapes,    -- of a framework operator, with record_shapes
    is_warmup        -- it started before collection began
FROM host_calls
