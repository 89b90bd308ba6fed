-- One row: the time that the trace shows. A slice that touches it is drawn whole.
-- Iteration 1 takes in everything before it.
-- version: 1
-- grain: none
SELECT
    coalesce(min(if(index_id = 1, 0, start_ns)), 0) AS start_ns,
    coalesce(max(end_ns), 9223372036854775807) AS end_ns
FROM exportable_iterations
WHERE is_chosen
