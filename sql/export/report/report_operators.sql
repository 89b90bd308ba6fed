-- One row per group of kernels among those that take longest.
-- version: 1
-- grain: position
SELECT
    *,
    count(*) OVER () AS all_rows,
    row_number() OVER (ORDER BY total_ns DESC, op_type ASC, core_type ASC, name ASC) AS position
FROM top_kernels
ORDER BY position
LIMIT 12
