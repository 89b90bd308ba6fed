-- One verdict per device: do large matrix multiplications or attention kernels have shapes that fit the cube unit badly?
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT
        256 AS matmul_multiple,
        128 AS attention_multiple,
        100 * 1024 * 1024 AS min_matmul_bytes,
        0.8 AS busy_ratio,
        0.01 AS min_computing_share
),

shaped AS (
    SELECT
        *,
        operator LIKE 'FlashAttentionScore%' AS is_attention,
        tensor_dimensions(input_shapes, 1) AS first_input,
        tensor_dimensions(input_shapes, 2) AS second_input
    FROM kernel_groups
    WHERE (core_type = 'AI_CORE' AND operator ILIKE '%matmul%') OR operator LIKE 'FlashAttentionScore%'
),

sized AS (
    SELECT
        *,
        2 * runs * (list_product(first_input) + list_product(second_input)) AS size_bytes,
        as_matrix(first_input, split_part(input_formats, ';', 1)) AS first_matrix,
        as_matrix(second_input, split_part(input_formats, ';', 2)) AS second_matrix
    FROM shaped
),

items AS (
    SELECT
        g.device_id,
        g.group_id AS item,
        g.operator AS name,
        g.total_ns,
        g.total_ns * (1 - g.arithmetic_ratio / t.busy_ratio) AS cost_ns
    FROM sized AS g
    CROSS JOIN thresholds AS t
    WHERE coalesce(g.arithmetic_ratio, 0) < t.busy_ratio AND CASE
        -- The layout is not recorded. In all of them the last extent is a multiple of the head size, and the longest of
        -- the others is the sequence.
        WHEN g.is_attention
            THEN g.first_input[-1] % t.attention_multiple <> 0 OR list_max(g.first_input[1:-2]) % t.attention_multiple <> 0
        ELSE g.size_bytes >= t.min_matmul_bytes
            AND (g.first_matrix[3] % t.matmul_multiple <> 0 OR g.second_matrix[3] % t.matmul_multiple <> 0)
    END
)

SELECT
    s.device_id,
    'unaligned_shapes' AS check_id,
    s.needs_types AS needs,
    (coalesce(f.cost_ns, f.total_ns) >= t.min_computing_share * s.computing_ns) IS NOT TRUE AS is_clean,
    'computing' AS pool,
    f.claims,
    as_names(f.names) AS place,
    format(say(
        s.lang,
        '{1} of kernels have shapes that do not fill the tiles of the cube unit: {0}.',
        '共 {1} 的 kernel 的 shape 与 Cube 单元的分块不对齐：{0}。'
    ), place, as_time(f.total_ns)) AS message,
    format(say(
        s.lang,
        'Pad the last dimension of matrices (hidden size, vocabulary) to a multiple of {0}, and head size and sequence length to a multiple of {1}.',
        '把矩阵的最后一维（隐藏层、词表）补齐到 {0} 的倍数，把 head 大小和序列长度补齐到 {1} 的倍数。'
    ), t.matmul_multiple, t.attention_multiple) AS remedy,
    kernel_evidence(s.this_device, f.names, 'bound_pipe') AS evidence_sql
FROM check_scope AS s
CROSS JOIN thresholds AS t
LEFT JOIN sum_claims(items) AS f ON s.device_id = f.device_id
