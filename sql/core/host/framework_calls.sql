-- One row per call that the framework records as an operator or as an mstx range, with what it really is.
-- version: 1
-- grain: call_uid
-- scope: private
-- The profiler stores operators, autograd's nodes, torch_npu's own work and record_function ranges alike.
WITH calls AS (
    SELECT
        call_uid,
        level,
        name,
        thread_id,
        start_ns,
        end_ns,
        sequence_number,
        call_stack IS NOT NULL AS has_stack,
        -- record_function is entered through one or two frames of PyTorch's own.
        coalesce(
            contains(call_stack, '__enter__')
            AND regexp_matches(call_stack, '^([^\n]*_ops\.py[^\n]*\n)?[^\n]*autograd/profiler\.py\(\d+\): __enter__'),
            FALSE
        ) AS is_entered,
        is_warmup
    FROM host_calls
    WHERE level = 'op' OR (level = 'mstx' AND duration_ns > 0)
),

names AS (
    SELECT
        name,
        CASE
            WHEN is_backward_name(name) THEN 'backward'
            WHEN is_operator_name(name) THEN 'operator'
            WHEN is_adapter_name(name) THEN 'part'
            WHEN NOT regexp_full_match(name, '[\w:<>]+') THEN 'range'
        END AS role
    FROM (SELECT DISTINCT name FROM calls) AS seen
),

told AS (
    SELECT
        c.*,
        CASE
            WHEN c.level = 'mstx' OR (c.is_entered AND NOT starts_with(c.name, 'profiler::')) THEN 'range'
            WHEN n.role IS NOT NULL THEN n.role
            -- Autograd numbers a custom Function, and no range.
            WHEN c.sequence_number IS NOT NULL THEN 'function'
            WHEN c.call_uid IN (SELECT l.call_uid FROM rec_links AS l) THEN 'part'
        END AS role
    FROM calls AS c
    LEFT JOIN names AS n USING (name)
),

placed AS (
    SELECT
        *,
        coalesce(
            max(CASE WHEN role IN ('backward', 'operator', 'function') THEN end_ns END) OVER (
                PARTITION BY thread_id ORDER BY start_ns, end_ns DESC, role IS NULL, call_uid
                ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
            ) >= end_ns,
            FALSE
        ) AS is_inside_operator
    FROM told
)

SELECT
    call_uid,
    level,
    name,
    thread_id,
    start_ns,
    end_ns,
    sequence_number,
    has_stack,
    -- A bare word, such as Conv2D, is a part of the operator around it, and otherwise a range.
    coalesce(role, CASE WHEN is_inside_operator THEN 'part' ELSE 'range' END) AS role,
    is_inside_operator,
    is_warmup
FROM placed
