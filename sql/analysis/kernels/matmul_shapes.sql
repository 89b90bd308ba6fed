-- One row per kind of matrix multiplication whose shapes tell its arithmetic.
-- version: 1
-- grain: op_type, input_shapes, input_formats, output_shapes, output_formats
-- scope: private
WITH kinds AS (
    SELECT
        op_type,
        input_shapes,
        input_formats,
        output_shapes,
        output_formats
    FROM operators
    GROUP BY op_type, input_shapes, input_formats, output_shapes, output_formats
    -- How much of a grouped multiplication is done depends on its group list, which is data.
    HAVING regexp_matches(lower(min(op_type)), 'matmul|^gemm') AND min(op_type) NOT ILIKE '%grouped%'
),

matrices AS (
    SELECT
        *,
        as_matrix(tensor_dimensions(input_shapes, 1), split_part(input_formats, ';', 1)) AS a,
        as_matrix(tensor_dimensions(input_shapes, 2), split_part(input_formats, ';', 2)) AS b,
        as_matrix(tensor_dimensions(output_shapes, 1), split_part(output_formats, ';', 1)) AS c,
        -- FRACTAL_NZ pads a dimension to whole tiles of 16 or 32.
        if(contains(concat(input_formats, output_formats), 'FRACTAL_NZ'), 31, 0) AS padding
    FROM kinds
),

-- Whether an input is transposed is not recorded, so all four ways are tried against the output.
ways AS (
    SELECT
        *,
        unnest([a[2], a[2], a[3], a[3]]) AS m,
        unnest([a[3], a[3], a[2], a[2]]) AS k_of_a,
        unnest([b[2], b[3], b[2], b[3]]) AS k_of_b,
        unnest([b[3], b[2], b[3], b[2]]) AS n
    FROM matrices
)

SELECT
    op_type,
    input_shapes,
    input_formats,
    output_shapes,
    output_formats,
    arg_min(
        TRY_CAST(2 * greatest(a[1], b[1], c[1]) * least(m, c[2]) * least(n, c[3]) * least(k_of_a, k_of_b) AS BIGINT),
        (abs(m - c[2]) + abs(n - c[3]) + abs(k_of_a - k_of_b), m, n)
    ) AS flops
FROM ways
WHERE abs(m - c[2]) <= padding AND abs(n - c[3]) <= padding AND abs(k_of_a - k_of_b) <= padding
GROUP BY op_type, input_shapes, input_formats, output_shapes, output_formats
