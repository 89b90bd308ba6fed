-- One row per call that the framework records as an operator or as an mstx range, with what its own record says it is.
-- version: 1
-- grain: call_uid
-- scope: private
-- The profiler stores operators, autograd's nodes, torch_npu's own work and record_function ranges alike.
WITH calls AS (
    SELECT * FROM host_calls
    WHERE level = 'op' OR (level = 'mstx' AND duration_ns > 0)
),

-- record_function is entered through one or two frames of PyTorch's own.
range_stacks AS (
    SELECT stack_id
    FROM rec_stacks
    WHERE regexp_matches(call_stack, '^([^\n]*_ops\.py[^\n]*\n)?[^\n]*autograd/profiler\.py\(\d+\): __enter__')
),

names AS (
    SELECT
        name,
        CASE
            WHEN is_backward_name(name) THEN 'backward'
            WHEN is_operator_name(name) THEN 'operator'
            WHEN is_adapter_name(name) THEN 'part'
            WHEN NOT regexp_full_match(name, '[\w:<>]+') THEN 'range'
        END AS role,
        operator_family(name) AS family
    FROM (SELECT DISTINCT name FROM calls) AS seen
)

SELECT
    c.call_uid,
    c.level,
    c.name,
    c.thread_id,
    c.start_ns,
    c.end_ns,
    c.sequence_number,
    c.stack_id,
    c.is_warmup,
    if(c.level = 'op', n.family, NULL) AS family,
    CASE
        WHEN c.level = 'mstx' OR (s.stack_id IS NOT NULL AND NOT starts_with(c.name, 'profiler::')) THEN 'range'
        WHEN n.role IS NOT NULL THEN n.role
        -- Autograd numbers a custom Function, and no range.
        WHEN c.sequence_number IS NOT NULL THEN 'function'
        WHEN c.call_uid IN (SELECT l.call_uid FROM rec_links AS l) THEN 'part'
    END AS role
FROM calls AS c
LEFT JOIN names AS n ON c.name = n.name
LEFT JOIN range_stacks AS s ON c.stack_id = s.stack_id
