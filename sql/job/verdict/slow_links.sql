-- One row per step and link that is much slower than the like links of its job: those of the same group and transport.
-- version: 1
-- grain: none
WITH links AS (
    SELECT
        p.job_id,
        p.capture_id,
        p.rank,
        p.device_id,
        m.step_id,
        m.transport,
        m.src_rank,
        m.dst_rank,
        coalesce(m.group_hash, m.group_name) AS group_key,
        sum(m.size_bytes)::BIGINT AS size_bytes,
        sum(m.duration_ns)::BIGINT AS duration_ns
    FROM comm_matrix AS m
    INNER JOIN job_peers AS p ON m.capture_id = p.capture_id AND m.device_id = p.device_id
    WHERE m.transport <> 'LOCAL' AND m.size_bytes > 0 AND m.duration_ns > 0
    GROUP BY ALL
),

compared AS (
    SELECT
        *,
        low_median(size_bytes) OVER alike AS usual_bytes,
        (size_bytes * low_median(duration_ns / size_bytes) OVER alike)::BIGINT AS usual_ns,
        count(*) OVER (PARTITION BY capture_id, device_id, step_id, transport, group_key) AS parallel_links
    FROM links
    WINDOW alike AS (PARTITION BY job_id, step_id, transport, group_key)
)

SELECT
    job_id,        -- its row in jobs
    capture_id,    -- the capture that recorded the transfers
    rank,          -- NULL if unknown
    device_id,     -- NPU number on its host
    step_id,       -- NULL between steps
    src_rank,      -- as in comm_matrix: a rank within the group
    dst_rank,      -- the other end
    transport,     -- HCCS, PCIE, SIO, RDMA or SDMA
    size_bytes,    -- bytes moved
    duration_ns,   -- summed time of the transfers
    usual_ns,      -- what the median link takes for as many bytes
    (duration_ns - usual_ns) // parallel_links AS lost_ns  -- the difference, divided among the device's links that work side by side
FROM compared
-- A link that carries little is slow because of its latency.
WHERE size_bytes >= threshold('slow_link_bytes_share') * usual_bytes AND duration_ns >= threshold('slow_link_ratio') * usual_ns
ORDER BY ALL
