-- One row per device and replayed step. A piece is what one capture did in replayed steps that follow each other.
-- A node of the graph is an instant. Its number is 8 times a row number, plus: 0 and 1 for the start and the end of an
-- item, 2 and 3 for a meeting, 4 and 5 for the beginning and the end of a step, and 6 for a point on the host.
-- version: 1
-- grain: member, step_id
-- scope: private
WITH numbered AS (
    SELECT *, dense_rank() OVER (PARTITION BY job_id ORDER BY step_id) AS position FROM step_bounds
),

chosen AS (
    SELECT
        b.* EXCLUDE (position),
        r.weight,
        b.position - dense_rank() OVER (PARTITION BY b.job_id ORDER BY b.step_id) AS skipped_steps
    FROM replayed_steps AS r
    INNER JOIN numbered AS b ON r.job_id = b.job_id AND r.step_id = b.step_id
)

SELECT
    b.*,
    dense_rank() OVER (ORDER BY b.capture_id, b.skipped_steps) AS piece,
    -- The devices of a capture share its host, whose time is booked on the first of them.
    min(b.member) OVER (PARTITION BY b.capture_id) AS host_member,
    8 * row_number() OVER (ORDER BY b.member, b.step_id) + 4 AS begin_node,
    begin_node + 1 AS end_node
FROM chosen AS b
