-- One row per distinct Python stack of an operator.
-- version: 1
-- grain: stack_id
-- into: rec_stacks
SELECT
    stack_id,
    any_value(stack) AS call_stack
FROM src_raw_operators
WHERE stack IS NOT NULL
GROUP BY stack_id
