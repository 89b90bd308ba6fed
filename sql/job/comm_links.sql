-- One row per job, step, pair of ranks and transport. Links to ranks that were not loaded are kept.
-- version: 1
-- grain: job_id, step_id, group_name, src_rank, dst_rank, transport
WITH claims AS (
    SELECT
        d.job_id,
        coalesce(m.group_hash, m.group_name) AS group_key,
        m.local_rank,
        m.global_rank
    FROM group_members AS m
    INNER JOIN job_devices AS d ON m.capture_id = d.capture_id
    UNION ALL
    SELECT
        job_id,
        group_key,
        local_rank,
        rank AS global_rank
    FROM member_groups
),

global_ranks AS (
    SELECT
        job_id,
        group_key,
        local_rank,
        min(global_rank) AS global_rank
    FROM claims
    GROUP BY job_id, group_key, local_rank
),

translated AS (
    SELECT
        g.job_id,
        m.step_id,
        m.transport,
        m.size_bytes,
        m.duration_ns,
        s.global_rank IS NULL OR d.global_rank IS NULL AS is_group_local,
        CASE WHEN is_group_local THEN g.group_name END AS local_group,
        CASE WHEN is_group_local THEN m.src_rank ELSE s.global_rank END AS from_rank,
        CASE WHEN is_group_local THEN m.dst_rank ELSE d.global_rank END AS to_rank
    FROM comm_matrix AS m
    INNER JOIN member_groups AS g
        ON
            m.capture_id = g.capture_id AND m.device_id = g.device_id
            AND coalesce(m.group_hash, m.group_name, '') = g.group_key
    LEFT JOIN global_ranks AS s ON g.job_id = s.job_id AND g.group_key = s.group_key AND m.src_rank = s.local_rank
    LEFT JOIN global_ranks AS d ON g.job_id = d.job_id AND g.group_key = d.group_key AND m.dst_rank = d.local_rank
)

SELECT
    job_id,                                                  -- its row in jobs
    step_id,                                                 -- NULL between steps
    from_rank AS src_rank,                                   -- the rank that recorded the transfers
    to_rank AS dst_rank,                                     -- the other end
    transport,                                               -- HCCS, PCIE, SIO, RDMA, SDMA, or LOCAL within the chip
    CAST(sum(size_bytes) AS BIGINT) AS size_bytes,           -- bytes moved
    CAST(sum(duration_ns) AS BIGINT) AS duration_ns,         -- summed time of the transfers
    sum(size_bytes) / nullif(sum(duration_ns), 0) AS bandwidth_gbps,  -- size_bytes / duration_ns, in GB/s
    bool_or(is_group_local) AS is_group_local,               -- an end's rank in the job is unknown, so both count within group_name
    local_group AS group_name                                -- the group of a group-local link; else NULL, as groups are summed
FROM translated
GROUP BY job_id, step_id, local_group, from_rank, to_rank, transport
ORDER BY job_id, step_id, from_rank, to_rank, transport, local_group
