-- Shapes, and the figures of a group of kernels.

-- The dimensions of the n-th tensor in a list of shapes. One that is not a positive number, such as -1, is NULL.
CREATE MACRO tensor_dimensions(shapes, n) AS
list_transform(
    string_split(split_part(shapes, ';', n), ','),
    LAMBDA size: CASE WHEN TRY_CAST(size AS BIGINT) > 0 THEN TRY_CAST(size AS DOUBLE) END
);

-- The dimensions of every tensor. An empty slot, which is a scalar or an absent input, has none.
CREATE MACRO all_dimensions(shapes) AS
list_transform(string_split(shapes, ';'), LAMBDA shape: if(shape = '', [], tensor_dimensions(shape, 1)));

CREATE MACRO elements(sizes) AS CASE WHEN list_count(sizes) = len(sizes) THEN list_product(sizes) END;

-- The width of one element. Most types end in their bits: DT_BF16, INT8, FLOAT8_E4M3FN.
CREATE MACRO tensor_bytes(data_type) AS CASE replace(data_type, 'DT_', '')
    WHEN 'FLOAT' THEN 4
    WHEN 'DOUBLE' THEN 8
    WHEN 'BOOL' THEN 1
    ELSE TRY_CAST(regexp_extract(data_type, '\d+') AS DOUBLE) / 8
END;

CREATE MACRO exact_sum(numbers) AS CASE WHEN list_count(numbers) = len(numbers) THEN list_sum(numbers) END;

-- The bytes of each tensor; NULL if a dimension or its type is unknown.
CREATE MACRO bytes_by_slot(tensors, data_types) AS
list_transform(
    list_zip(tensors, data_types[1:len(tensors)]),
    LAMBDA slot: if(len(slot[1]) = 0, 0, elements(slot[1]) * tensor_bytes(slot[2]))
);

-- The roles of kernel_patterns that do a model's matrix arithmetic.
CREATE MACRO is_attention_role(role) AS ends_with(role, 'attention');
CREATE MACRO is_cube_role(role) AS
is_attention_role(role) OR role IN ('matmul', 'fused_matmul', 'grouped_matmul', 'fused_experts', 'conv');

-- A sliding window has the same mask as causal attention. Only the counters show that it does less.
CREATE MACRO possible_flops(flops, role, mac_cycles) AS if(role = 'attention' AND flops > 8192 * mac_cycles, NULL, flops);

-- [matrices, rows, columns] of a tensor. FRACTAL_NZ ends in column tiles, row tiles, and a tile's rows and columns.
CREATE MACRO as_matrix(sizes, layout) AS CASE
    WHEN list_count(sizes) < len(sizes) THEN NULL
    WHEN ends_with(layout, 'FRACTAL_NZ')
        THEN [coalesce(list_product(sizes[:-5]), 1), sizes[-3] * sizes[-2], sizes[-4] * sizes[-1]]
    WHEN contains(layout, 'FRACTAL') OR contains(layout, 'C0') THEN NULL
    ELSE [coalesce(list_product(sizes[:-3]), 1), sizes[-2], sizes[-1]]
END;

-- Whether a row with a step, rank, device and capture passes the filters of a row of top_choices.
CREATE MACRO is_chosen(found, choices) AS
(choices.step_id IS NULL OR found.step_id = choices.step_id)
AND (choices.rank IS NULL OR found.rank = choices.rank)
AND (choices.device_id IS NULL OR found.device_id = choices.device_id)
AND (choices.capture_id IS NULL OR found.capture_id = choices.capture_id);

-- `keyed` has duration_ns, bound_pipe, bound_ratio and flops; its other columns make the groups.
CREATE MACRO kernel_figures(keyed) AS TABLE
WITH by_pipe AS (
    SELECT
        * EXCLUDE (duration_ns, bound_pipe, bound_ratio, flops),
        bound_pipe AS pipe,
        list(duration_ns) AS durations,
        sum(duration_ns) AS pipe_ns,
        sum(bound_ratio * duration_ns) AS busy_ns,
        sum(flops) AS operations,
        sum(CASE WHEN flops IS NOT NULL THEN duration_ns END) AS multiplying_ns
    FROM query_table(keyed)
    GROUP BY ALL
),

by_group AS (
    SELECT
        * EXCLUDE (pipe, durations, pipe_ns, busy_ns, operations, multiplying_ns),
        flatten(list(durations)) AS all_durations,
        CAST(sum(pipe_ns) AS BIGINT) AS total_ns,
        arg_max(pipe, (pipe_ns, pipe)) AS bound_pipe,
        round(arg_max(busy_ns / nullif(pipe_ns, 0), (pipe_ns, pipe)), 6) AS bound_ratio,
        sum(operations) / nullif(sum(multiplying_ns), 0) / 1000 AS tflops
    FROM by_pipe
    GROUP BY ALL
)

SELECT
    * EXCLUDE (all_durations),
    len(all_durations) AS count,
    list_min(all_durations) AS min_ns,
    CAST(list_median(all_durations) AS BIGINT) AS median_ns,
    CAST(list_aggregate(all_durations, 'quantile_cont', 0.95) AS BIGINT) AS p95_ns,
    list_max(all_durations) AS max_ns
FROM by_group;

-- The cores that a kernel can use. A chip that has cores of both kinds has two vector cores to each cube core.
CREATE MACRO core_count(core_type, cube_cores, vector_cores) AS CASE
    WHEN core_type IN ('AI_CORE', 'MIX_AIC') THEN cube_cores
    WHEN core_type IN ('AI_VECTOR_CORE', 'MIX_AIV') THEN coalesce(vector_cores, 2 * cube_cores)
END;

-- A cube kernel whose arithmetic is unknown may be at its roof however few bytes it moves.
CREATE MACRO has_roof(peak_share, core_type, role) AS NOT coalesce(
    peak_share IS NULL AND core_type IN ('AI_CORE', 'MIX_AIC') AND is_cube_role(role), FALSE
);
