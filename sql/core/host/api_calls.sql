-- One row per host call, of CANN or of the framework. Calls nest, so their durations must not be summed across levels.
-- version: 1
-- grain: call_uid
SELECT
    c.call_uid,        -- unique in the capture
    p.parent_uid,      -- the innermost call that encloses it on its thread; NULL if none does
    p.depth,           -- how many calls enclose it on its thread
    c.level,           -- CANN: acl, model, node, runtime, communication. Framework: op, queue, python, mstx, gc
    c.name,            -- the function, operator or range
    c.item,            -- what a CANN call worked on, such as the operator of a launch
    c.thread_id,       -- the host thread
    c.connection_id,   -- shared with the tasks that a CANN call launched
    c.start_ns,        -- ns since the epoch
    c.duration_ns,     -- time on the host
    c.end_ns,          -- start_ns + duration_ns
    c.input_shapes,    -- of a framework operator, with record_shapes
    p.is_nested,       -- false if a call of its thread starts inside it and ends after it
    c.is_warmup        -- it started before collection began
FROM host_calls AS c
LEFT JOIN call_parents AS p USING (call_uid)
