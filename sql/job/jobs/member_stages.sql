-- One row per device, with its pipeline stage and the size of its job, where they are known.
-- version: 1
-- grain: member
-- scope: private
WITH stated AS (
    SELECT
        capture_id,
        max(TRY_CAST(value AS BIGINT)) FILTER (name = 'world_size') AS world_size,
        max(TRY_CAST(value AS BIGINT)) FILTER (name = 'pipeline_model_parallel_size') AS stages
    FROM settings
    WHERE scope = 'parallelism'
    GROUP BY capture_id
),

listed AS (
    SELECT
        capture_id,
        min(local_rank) FILTER (role = 'pp' AND global_rank = rank) AS stage,
        max(global_rank) + 1 AS ranks_seen
    FROM group_members
    GROUP BY capture_id
),

-- Without metadata, a pipeline shows as the one group in which a rank only sends and receives.
inferred AS (
    SELECT
        member,
        CASE
            WHEN count(*) FILTER (is_p2p) = 1
                THEN min(coalesce(local_rank, CASE WHEN ranks_loaded > 1 THEN loaded_rank END)) FILTER (is_p2p)
        END AS stage,
        max(size) AS ranks_seen
    FROM member_groups
    GROUP BY member
)

SELECT
    d.*,
    coalesce(l.stage, d.rank // nullif(s.world_size // nullif(s.stages, 0), 0), i.stage) AS stage,
    coalesce(s.world_size, greatest(l.ranks_seen, i.ranks_seen)) AS world_size
FROM job_devices AS d
LEFT JOIN stated AS s ON d.capture_id = s.capture_id
LEFT JOIN listed AS l ON d.capture_id = l.capture_id
LEFT JOIN inferred AS i ON d.member = i.member
