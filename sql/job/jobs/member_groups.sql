-- One row per device and communication group in which it made a call.
-- version: 1
-- grain: member, group_key
-- scope: private
WITH used AS (
    SELECT
        capture_id,
        device_id,
        group_key(group_hash, group_name, name) AS group_key,
        min(group_name) AS group_name,
        min(group_hash) AS group_hash,
        max(rank_size) AS rank_size,
        count(*) AS calls,
        bool_and(is_p2p) AS is_p2p
    FROM comm_ops
    WHERE NOT is_warmup
    GROUP BY ALL
),

linked AS (
    SELECT
        capture_id,
        device_id,
        coalesce(group_hash, group_name) AS group_key,
        -- A rank copies within its own chip, and is the source of most else that it records.
        arg_min(src_rank, (src_rank IS DISTINCT FROM dst_rank, src_rank)) AS local_rank,
        max(greatest(src_rank, dst_rank)) + 1 AS ranks_seen
    FROM comm_matrix
    GROUP BY ALL
),

listed AS (
    SELECT
        capture_id,
        coalesce(group_hash, group_name) AS group_key,
        min(group_name) AS group_name,
        min(role) AS role,
        count(*) AS size,
        min(local_rank) FILTER (global_rank = rank) AS local_rank
    FROM group_members
    GROUP BY ALL
)

SELECT
    d.job_id,
    d.member,
    d.capture_id,
    d.device_id,
    d.rank,
    u.group_key,
    u.group_hash,
    u.calls,
    coalesce(max(m.group_name) OVER whole, max(u.group_name) OVER whole, nullif(u.group_key, '')) AS group_name,
    max(m.role) OVER whole AS role,
    bool_and(u.is_p2p) OVER whole AS is_p2p,
    coalesce(m.local_rank, l.local_rank) AS local_rank,
    row_number() OVER (PARTITION BY d.job_id, u.group_key ORDER BY d.member) - 1 AS loaded_rank,
    count(*) OVER whole AS ranks_loaded,
    coalesce(max(m.size) OVER whole, nullif(max(u.rank_size) OVER whole, 0), max(l.ranks_seen) OVER whole) AS stated_size,
    CASE WHEN stated_size IS NOT NULL THEN greatest(stated_size, ranks_loaded) END AS size
FROM used AS u
INNER JOIN job_devices AS d ON u.capture_id = d.capture_id AND u.device_id = d.device_id
LEFT JOIN linked AS l ON u.capture_id = l.capture_id AND u.device_id = l.device_id AND u.group_key = l.group_key
LEFT JOIN listed AS m ON u.capture_id = m.capture_id AND u.group_key = m.group_key
WINDOW whole AS (PARTITION BY d.job_id, u.group_key)
