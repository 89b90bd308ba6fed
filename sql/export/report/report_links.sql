-- One row per cell of a job's link matrix. A cell of several links shows the one furthest below its transport's median.
-- version: 2
-- grain: job, x, y
WITH links AS (
    SELECT
        job_id,
        group_name,
        is_group_local,
        src_rank,
        dst_rank,
        transport,
        sum(size_bytes) AS size_bytes,
        sum(size_bytes) / sum(duration_ns) AS bytes_per_ns
    FROM comm_links
    SEMI JOIN report_jobs USING (job_id)
    WHERE transport <> 'LOCAL' AND size_bytes > 0 AND duration_ns > 0 AND src_rank >= 0 AND dst_rank >= 0
    GROUP BY job_id, group_name, is_group_local, src_rank, dst_rank, transport
),

-- Ranks that count within different groups cannot share a matrix.
chosen AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY job_id) AS all_links
    FROM links
    QUALIFY dense_rank() OVER (PARTITION BY job_id ORDER BY is_group_local, group_name) = 1
),

judged AS (
    SELECT
        *,
        count(*) OVER whole AS links,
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
    WINDOW whole AS (PARTITION BY job_id), alike AS (PARTITION BY job_id, transport)
),

worst AS (
    SELECT * FROM judged
    QUALIFY row_number() OVER (
        PARTITION BY job_id, x, y ORDER BY shortfall DESC NULLS LAST, src_rank ASC, dst_rank ASC, transport ASC
    ) = 1
)

SELECT
    j.position AS job,
    w.* EXCLUDE (job_id, ranks, is_group_local)
FROM worst AS w
INNER JOIN report_jobs AS j USING (job_id)
