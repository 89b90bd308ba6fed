-- One row per job, detailed step and cell of the link matrix. A NULL step is the whole capture. A cell of several links
-- shows the one furthest below its transport's median.
-- version: 3
-- grain: job, step, x, y
WITH links AS (
    SELECT
        j.position AS job,
        s.step,
        l.group_name,
        l.is_group_local,
        l.src_rank,
        l.dst_rank,
        l.transport,
        sum(l.size_bytes) AS size_bytes,
        sum(l.size_bytes) / sum(l.duration_ns) AS bytes_per_ns
    FROM comm_links AS l
    INNER JOIN report_jobs AS j ON l.job_id = j.job_id
    LEFT JOIN report_steps AS s ON l.step_id = s.step AND s.is_detailed
    WHERE l.transport <> 'LOCAL' AND l.size_bytes > 0 AND l.duration_ns > 0 AND l.src_rank >= 0 AND l.dst_rank >= 0
    GROUP BY j.position, l.group_name, l.is_group_local, l.src_rank, l.dst_rank, l.transport, ROLLUP(s.step)
    HAVING grouping(s.step) = 1 OR s.step IS NOT NULL
),

-- Ranks that count within different groups cannot share a matrix, so the numbering with most links is drawn.
counted AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY job, step) AS all_links,
        count(*) OVER (PARTITION BY job, step, is_group_local, group_name) AS links
    FROM links
),

chosen AS (
    SELECT * FROM counted
    QUALIFY dense_rank() OVER (PARTITION BY job, step ORDER BY links DESC, is_group_local ASC, group_name ASC) = 1
),

judged AS (
    SELECT
        *,
        -- A link that carries little is slow by its latency.
        CASE WHEN 2 * size_bytes >= median(size_bytes) OVER alike THEN 1 - bytes_per_ns / median(bytes_per_ns) OVER alike END
            AS shortfall,
        min(least(src_rank, dst_rank)) OVER whole AS first_rank,
        max(greatest(src_rank, dst_rank)) OVER whole - first_rank + 1 AS ranks,
        -- A power of two, so that the ranks of a host share a cell.
        CAST(pow(2, greatest(ceil(log2(ranks / 32)), 0)) AS BIGINT) AS ranks_per_cell,
        (dst_rank - first_rank) // ranks_per_cell AS x,
        (src_rank - first_rank) // ranks_per_cell AS y
    FROM chosen
    WINDOW whole AS (PARTITION BY job, step), alike AS (PARTITION BY job, step, transport)
)

SELECT * EXCLUDE (ranks, is_group_local) FROM judged
QUALIFY row_number() OVER (
    PARTITION BY job, step, x, y ORDER BY shortfall DESC NULLS LAST, src_rank ASC, dst_rank ASC, transport ASC
) = 1
