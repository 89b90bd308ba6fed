-- One row per distinct stack of the trace.
-- version: 1
-- grain: stack_id
-- into: rec_stacks
SELECT
    stack_id,
    replace(replace(stack, chr(13), ''), ';' || chr(10), chr(10)) AS call_stack
FROM src_trace
WHERE row_id IN (
    SELECT min(e.row_id) FROM src_trace AS e
    WHERE e.stack_id IS NOT NULL
    GROUP BY e.stack_id
)
