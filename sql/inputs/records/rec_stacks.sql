-- One row per distinct Python stack.
-- version: 1
-- grain: stack_id
SELECT
    NULL::BIGINT AS stack_id,
    NULL::VARCHAR AS call_stack   -- innermost frame first, one a line
WHERE FALSE
