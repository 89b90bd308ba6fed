-- Shapes, and the figures of a group of kernels.

-- The dimensions of the n-th tensor in a list of shapes. One that is not a positive number, such as -1, is NULL.
CREATE MACRO tensor_dimensions(shapes, n) AS
list_transform(
    string_split(split_part(shapes, ';', n), ','),
    size -> CASE WHEN TRY_CAST(size AS BIGINT) > 0 THEN TRY_CAST(size AS DOUBLE) END
);

-- [matrices, rows, columns] of a tensor. FRACTAL_NZ ends in column tiles, row tiles, and a tile's rows and columns.
CREATE MACRO as_matrix(sizes, layout) AS CASE
    WHEN list_count(sizes) < len(sizes) THEN NULL
    WHEN ends_with(layout, 'FRACTAL_NZ')
        THEN [coalesce(list_product(sizes[:-5]), 1), sizes[-3] * sizes[-2], sizes[-4] * sizes[-1]]
    WHEN contains(layout, 'FRACTAL') OR contains(layout, 'C0') THEN NULL
    ELSE [coalesce(list_product(sizes[:-3]), 1), sizes[-2], sizes[-1]]
END;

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
