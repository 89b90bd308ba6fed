-- One row per step, group, kind of call and link in the framework's own matrix: its totals, not its examples.
-- version: 1
-- grain: device_id, step_id, group_hash, kind, src_rank, dst_rank, transport
WITH by_step AS (
    SELECT
        unnest(map_entries(from_json(content, '"MAP(VARCHAR, MAP(VARCHAR, MAP(VARCHAR, MAP(VARCHAR, JSON))))"'))) AS entry
    FROM src_matrix_json
),

by_kind AS (
    SELECT
        entry.key AS step,
        unnest(flatten(list_transform(map_values(entry.value), kinds -> map_entries(kinds)))) AS entry
    FROM by_step
),

by_link AS (
    SELECT
        k.step,
        k.entry.key AS title,
        unnest(map_entries(k.entry.value)) AS entry
    FROM by_kind AS k
),

links AS (
    SELECT * EXCLUDE (row_id) FROM src_report_matrix
    UNION ALL BY NAME
    SELECT
        l.step,
        split_part(l.title, '@', 1) AS hccl_op_name,
        split_part(l.title, '@', 2) AS group_name,
        split_part(l.entry.key, '-', 1) AS src_rank,
        split_part(l.entry.key, '-', 2) AS dst_rank,
        json_extract_string(l.entry.value, '/Transport Type') AS transport_type,
        try_cast(json_extract_string(l.entry.value, '/Transit Size(MB)') AS DOUBLE) AS transit_size,
        try_cast(json_extract_string(l.entry.value, '/Transit Time(ms)') AS DOUBLE) AS transit_time
    FROM by_link AS l
)

SELECT
    d.device_id,
    coalesce(step_number(l.step), 1) AS step_id,
    coalesce(g.group_name, l.group_name) AS group_name,
    l.group_name AS group_hash,
    left(l.hccl_op_name, -length('-total')) AS kind,
    try_cast(l.src_rank AS BIGINT) AS src_rank,  -- both ranks are local to the group
    try_cast(l.dst_rank AS BIGINT) AS dst_rank,
    l.transport_type AS transport,  -- LOCAL, HCCS, PCIE, SIO or RDMA
    millionths(sum(l.transit_size)) AS size_bytes,
    millionths(sum(l.transit_time)) AS duration_ns
FROM links AS l
LEFT JOIN hashed_groups AS g ON l.group_name = g.group_hash
CROSS JOIN default_device AS d
WHERE ends_with(l.hccl_op_name, '-total')
GROUP BY ALL
