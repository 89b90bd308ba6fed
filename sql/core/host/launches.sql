-- One row per kernel whose launch is known.
-- version: 1
-- grain: task_uid
-- inline: true
SELECT
    w.device_id,                                          -- NPU number on its host
    w.task_uid,                                           -- its row in kernels
    w.call_uid,                                           -- its launch in api_calls: CANN's, else the framework's
    w.thread_id,                                          -- the thread of that call
    w.launch_ns,                                          -- start of that call, ns since the epoch
    w.launch_end_ns - w.launch_ns AS launch_duration_ns,  -- host time of CANN's launch; NULL without one
    CASE
        WHEN w.launch_end_ns IS NOT NULL AND NOT w.is_replayed THEN greatest(w.start_ns - w.launch_end_ns, 0)
    END AS delay_ns,                                      -- from the end of CANN's launch to the kernel's start; near 0 if host bound
    w.issue_ns,                                           -- when the framework asked for it, else launch_ns; decides its step and ranges
    s.operator_uid,                                       -- the row of operator in api_calls
    s.operator,                                           -- the innermost aten:: or custom operator; NULL without framework data
    s.outer_operator,                                     -- the outermost operator or autograd node; never a range
    s.module,                                             -- the innermost nn.Module, such as Linear_2; needs with_stack or with_modules
    k.call_stack,                                         -- the nearest Python stack, innermost frame first; needs with_stack
    s.is_backward,                                        -- autograd launched it; module and call_stack are then the forward operator's
    w.is_replayed,                                        -- it is a task of a graph, launched once and run many times
    w.is_warmup                                           -- the kernel started before collection began
FROM work_launches AS w
LEFT JOIN launch_sources AS s ON w.framework_uid = s.call_uid
LEFT JOIN rec_stacks AS k ON s.stack_id = k.stack_id
WHERE w.task_uid IS NOT NULL AND w.call_uid IS NOT NULL
