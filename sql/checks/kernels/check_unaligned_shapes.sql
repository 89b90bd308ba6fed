-- Do large matrix multiplications or attention kernels have shapes that fit the cube unit badly?
-- version: 2
-- grain: none
-- into: faults
WITH cube_kernels AS (
    SELECT
        *,
        operator LIKE 'FlashAttentionScore%' AS is_attention,
        tensor_dimensions(input_shapes, 1) AS first_input,
        tensor_dimensions(input_shapes, 2) AS second_input,
        2 * runs * (list_product(first_input) + list_product(second_input)) AS read_bytes,
        threshold('attention_multiple') AS attention_multiple,
        threshold('matmul_multiple') AS matmul_multiple
    FROM kernel_groups
    -- A large matmul that is not aligned runs as a mixed kernel, whose vector cores pad it.
    WHERE (core_type IN ('AI_CORE', 'MIX_AIC') AND operator ILIKE '%matmul%') OR operator LIKE 'FlashAttentionScore%'
),

extents AS (
    SELECT
        *,
        CASE
            -- The layout is not recorded. In all of them the last extent is a multiple of the head size, and the
            -- longest of the others is the sequence.
            WHEN is_attention
                THEN list_filter([first_input[-1], list_max(first_input[1:-2])], LAMBDA size: size % attention_multiple <> 0)
            WHEN read_bytes >= threshold('large_matmul_bytes') THEN list_filter([
                as_matrix(first_input, split_part(input_formats, ';', 1))[3],
                as_matrix(second_input, split_part(input_formats, ';', 2))[3]
            ], LAMBDA size: size % matmul_multiple <> 0)
        END AS odd_extents
    FROM cube_kernels
    WHERE coalesce(arithmetic_ratio, 0) < threshold('busy_pipe_share')
)

SELECT
    d.capture_id,
    d.device_id,
    'unaligned_shapes' AS check_id,
    d.needs_types AS lacks,
    g.group_id,
    g.total_ns AS cost_ns,
    g.arithmetic_ratio / threshold('busy_pipe_share') AS scale,
    if(g.is_attention, 'attention', 'matmul') AS advice,
    concat(g.operator, ' (', g.odd_extents[1]::BIGINT, ')') AS detail,
    json_object('matmul_multiple', g.matmul_multiple::BIGINT, 'attention_multiple', g.attention_multiple::BIGINT) AS facts
FROM checked_devices AS d
LEFT JOIN extents AS g ON d.capture_id = g.capture_id AND d.device_id = g.device_id AND len(g.odd_extents) > 0
