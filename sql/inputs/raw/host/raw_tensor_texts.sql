-- One row per distinct list of tensors, of an operator or of a captured kernel, as the vendor writes it.
-- version: 1
-- grain: list_id
WITH examples AS (
    SELECT * FROM raw_tensor_lists
    WHERE row_id IN (SELECT min(l.row_id) FROM raw_tensor_lists AS l GROUP BY l.list_id)
),

records AS (
    SELECT
        e.list_id,
        r.row_id,
        r.tensors_id
    FROM examples AS e
    INNER JOIN src_raw_tensors AS r USING (thread_id, tick, name_key)
    UNION
    SELECT
        tensors_id AS list_id,
        0 AS row_id,
        tensors_id
    FROM src_raw_captured
),

texts AS (
    SELECT tensors_id, COLUMNS('^(in|out)put_') FROM src_raw_tensors
    WHERE coalesce(input_formats, output_formats) IS NOT NULL
    UNION
    SELECT tensors_id, COLUMNS('^(in|out)put_') FROM src_raw_captured
    WHERE coalesce(input_formats, output_formats) IS NOT NULL
)

SELECT
    r.list_id,
    string_agg(t.input_formats, ';' ORDER BY r.row_id) AS input_formats,
    string_agg(t.input_data_types, ';' ORDER BY r.row_id) AS input_data_types,
    '"' || string_agg(t.input_shapes, ';' ORDER BY r.row_id) || '"' AS input_shapes,
    string_agg(t.output_formats, ';' ORDER BY r.row_id) AS output_formats,
    string_agg(t.output_data_types, ';' ORDER BY r.row_id) AS output_data_types,
    '"' || string_agg(t.output_shapes, ';' ORDER BY r.row_id) || '"' AS output_shapes
FROM records AS r
INNER JOIN texts AS t ON r.tensors_id = t.tensors_id
GROUP BY r.list_id
