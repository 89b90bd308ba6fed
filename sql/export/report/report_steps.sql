-- One row per step, as the mean of its devices. Where there are too many to draw, the slowest of each run stands for it.
-- version: 1
-- grain: position
WITH means AS (
    SELECT
        step_id,
        avg(e2e_ns) AS e2e_ns,
        avg(computing_ns) AS computing_ns,
        avg(uncovered_ns) AS uncovered_ns,
        avg(free_ns) AS free_ns,
        avg(kernel_count) AS kernel_count,
        count(*) OVER () AS all_rows,
        median(avg(e2e_ns)) OVER () AS median_ns,
        ntile(160) OVER (ORDER BY step_id) AS position
    FROM step_overall
    WHERE computing_ns IS NOT NULL
    GROUP BY step_id
)

SELECT * FROM means
QUALIFY row_number() OVER (PARTITION BY position ORDER BY e2e_ns DESC, step_id ASC) = 1
