-- One row per operator, with what its shapes tell: its arithmetic, the bytes it moves and the tokens it works on.
-- version: 1
-- grain: operator_id
-- scope: private
WITH tensors AS MATERIALIZED (
    SELECT
        o.operator_id,
        r.role,
        r.kind,
        r.is_gradient,
        o.is_hf32,
        all_dimensions(o.input_shapes) AS inputs,
        all_dimensions(o.output_shapes) AS outputs,
        string_split(o.input_formats, ';') AS input_formats,
        string_split(o.output_formats, ';') AS output_formats,
        string_split(o.input_data_types, ';') AS input_types,
        string_split(o.output_data_types, ';') AS output_types
    FROM operators AS o
    INNER JOIN operator_roles AS r USING (operator_id)
),

sizes AS MATERIALIZED (
    SELECT
        *,
        bytes_by_slot(inputs, input_types) AS input_bytes,
        if(outputs IS NULL, [0], bytes_by_slot(outputs, output_types)) AS output_bytes,
        elements(outputs[1]) AS output_elements
    FROM tensors
),

matrices AS MATERIALIZED (
    SELECT
        operator_id,
        contains(kind, 'transpose') AS is_permuted,
        inputs[1][-1] AS last_of_a,
        as_matrix(inputs[1], input_formats[1]) AS a,
        as_matrix(inputs[2], input_formats[2]) AS b,
        as_matrix(outputs[1], output_formats[1]) AS c,
        -- FRACTAL_NZ pads a dimension to whole tiles of 16 or 32.
        if(contains(concat(input_formats, output_formats)::VARCHAR, 'FRACTAL_NZ'), 31, 0) AS padding
    FROM tensors
    -- How much of a grouped multiplication is done depends on its group list, which is data.
    WHERE role IN ('matmul', 'fused_matmul') AND NOT contains(kind, 'grouped')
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
),

-- TransposeBatchMatMul swaps the batch and M, on the way in or out. Only their product can be trusted.
matmuls AS (
    SELECT
        operator_id,
        arg_min(
            2 * least(n, c[3]) * least(k_of_a, k_of_b)
            * if(is_permuted, c[1] * c[2], greatest(a[1], b[1], c[1]) * least(m, c[2])),
            (if(is_permuted, 0, abs(m - c[2])) + abs(n - c[3]) + abs(k_of_a - k_of_b), m, n)
        ) AS flops
    FROM ways
    WHERE
        abs(n - c[3]) <= padding AND abs(k_of_a - k_of_b) <= padding
        AND if(is_permuted, a[1] * m = c[1] * c[2], abs(m - c[2]) <= padding)
    GROUP BY operator_id
),

-- The softmax statistics are (batch, query heads, query length, 8) in every layout but the packed TND, whose lengths are data.
attentions AS (
    SELECT
        operator_id,
        inputs[1] AS queries,
        inputs[2] AS keys,
        if(is_gradient, inputs[6], outputs[1]) AS statistics,
        elements(if(is_gradient, inputs[4], outputs[4])) AS attended,
        CASE
            WHEN len(queries) = 4 AND queries[2:3] = statistics[2:3] THEN keys[3]
            WHEN len(queries) = 3 AND queries[1:2] = [statistics[3], statistics[1]] THEN keys[1]
            WHEN queries[1:2] = [statistics[1], statistics[3]] THEN keys[2]
        END AS key_length,
        -- A mask is taken to be causal, which halves the work. Backward is twice forward, without the scores that it repeats.
        2 * key_length * (elements(queries) + attended)
        * if(len(inputs[if(is_gradient, 5, 7)]) > 0, 0.5, 1) * if(is_gradient, 2, 1) AS flops
    FROM tensors
    WHERE starts_with(kind, 'flashattentionscore') AND len(statistics) = 4 AND statistics[4] = 8
),

-- Each position of the forward result meets each weight once.
convolutions AS (
    SELECT
        operator_id,
        if(is_gradient, inputs[3], outputs[1]) AS result,
        CASE if(is_gradient, input_formats[3], output_formats[1])
            WHEN 'NC1HWC0' THEN elements([result[1], result[3], result[4]])
            WHEN 'NCHW' THEN elements([result[1], result[3], result[4]])
            WHEN 'NHWC' THEN elements(result[1:3])
        END AS positions,
        2 * positions * elements(if(contains(kind, 'filter'), outputs[1], inputs[2])) AS flops
    FROM tensors
    WHERE kind IN ('conv2d', 'conv2dv2', 'conv2dbackpropinput', 'conv2dbackpropfilter')
)

SELECT
    t.operator_id,
    TRY_CAST(coalesce(m.flops, a.flops, c.flops) AS BIGINT) AS flops,
    -- Of the chip's 16-bit peak. With quantised weights alone, the arithmetic has the type of the activations.
    CASE tensor_bytes(t.input_types[if(t.role = 'conv', 2, 1) + CAST(t.kind = 'conv2dbackpropfilter' AS INTEGER)])
        WHEN 0.5 THEN 4
        WHEN 1 THEN 2
        WHEN 2 THEN 1
        WHEN 4 THEN if(coalesce(t.is_hf32, t.role = 'conv'), 0.5, 0.25)
    END AS relative_peak,
    TRY_CAST(CASE
        -- These touch only a part of the tensors that they list.
        WHEN
            t.role IN (
                'indexing', 'embedding', 'kv_cache', 'grouped_matmul', 'fused_experts', 'exchange', 'attention_helper',
                'paged_attention', 'decode_attention', 'inference_attention'
            ) THEN NULL
        WHEN t.role IN ('zeros', 'ones') THEN nullif(exact_sum(t.output_bytes), 0)
        -- Adam writes the weights and both moments in place.
        WHEN t.role = 'optimizer' AND contains(t.kind, 'adam') AND t.output_elements IS NULL
            THEN exact_sum(t.input_bytes) + list_sum(t.input_bytes[1:3])
        ELSE exact_sum(t.input_bytes) + exact_sum(t.output_bytes)
    END AS BIGINT) AS bytes_moved,
    t.output_elements,
    TRY_CAST(CASE
        WHEN t.role IN ('matmul', 'fused_matmul') AND NOT contains(t.output_formats[1], 'FRACTAL')
            THEN elements(t.outputs[1][:-2])
        WHEN t.role = 'inference_attention' AND len(t.inputs[1]) = 3 THEN t.inputs[1][1]
    END AS BIGINT) AS tokens,
    -- The lengths of the keys and of the queries, and the block table, have an entry for each request.
    TRY_CAST(
        CASE WHEN starts_with(t.kind, 'fusedinferattention') THEN coalesce(t.inputs[7][1], t.inputs[6][1], t.inputs[15][1]) END
        AS BIGINT
    ) AS requests
FROM sizes AS t
LEFT JOIN matmuls AS m USING (operator_id)
LEFT JOIN attentions AS a USING (operator_id)
LEFT JOIN convolutions AS c USING (operator_id)
