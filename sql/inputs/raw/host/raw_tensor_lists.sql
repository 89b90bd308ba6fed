-- One row per list of an operator's tensors. Records with the same thread, time and name continue one list.
-- version: 1
-- grain: row_id
-- inline: true
WITH continued AS (
    SELECT
        thread_id,
        tick,
        name_key
    FROM src_raw_tensors
    GROUP BY ALL
    HAVING count(*) > 1
)

SELECT * EXCLUDE (name_key)
FROM src_raw_tensors
ANTI JOIN continued USING (thread_id, tick, name_key)
UNION ALL
SELECT
    max(row_id) AS row_id,
    thread_id,
    tick,
    string_agg(input_formats, ';' ORDER BY row_id) AS input_formats,
    string_agg(input_data_types, ';' ORDER BY row_id) AS input_data_types,
    string_agg(input_shapes, ';' ORDER BY row_id) AS input_shapes,
    string_agg(output_formats, ';' ORDER BY row_id) AS output_formats,
    string_agg(output_data_types, ';' ORDER BY row_id) AS output_data_types,
    string_agg(output_shapes, ';' ORDER BY row_id) AS output_shapes
FROM src_raw_tensors
SEMI JOIN continued USING (thread_id, tick, name_key)
GROUP BY thread_id, tick, name_key
