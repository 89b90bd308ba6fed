-- One row per host call or range, with the columns of stored_calls and the text of its stack. The text can be a hundred
-- times the size of the rest, so a stage that stores its rows should take stack_id and leave call_stack out.
-- version: 1
-- grain: call_uid
-- inline: true
SELECT
    c.* EXCLUDE (stack_id),
    s.call_stack,
    c.stack_id
FROM stored_calls AS c
LEFT JOIN rec_stacks AS s USING (stack_id)
