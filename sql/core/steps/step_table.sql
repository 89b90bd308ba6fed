-- One row per device and step of the framework's own step table, and with is_whole one per device for their sums.
-- version: 1
-- grain: device_id, step_id
-- scope: private
SELECT
    device_id,
    step_id,
    grouping(step_id) = 1 AS is_whole,
    sum(computing_ns) AS computing_ns,
    sum(communication_ns) AS communication_ns,
    sum(uncovered_ns) AS uncovered_ns,
    sum(free_ns) AS free_ns,
    sum(bubble_ns) AS receive_ns,
    sum(preparing_ns) AS preparing_ns
FROM rec_step_totals
WHERE computing_ns + uncovered_ns + free_ns IS NOT NULL
GROUP BY device_id, ROLLUP(step_id)
HAVING is_whole OR step_id IS NOT NULL
