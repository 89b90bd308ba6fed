-- One row per row that ApiData would have. A call's connection id is the number of its record, from 0.
-- version: 1
-- grain: row_id
-- into: src_api_data
-- inline: true
SELECT
    row_id,
    thread_id,
    begin_tick AS start_tick,
    end_tick,
    row_id - 1 AS connection_id,
    if(level = 'acl', family, type_name) AS struct_type,
    if(level = 'acl', type_name, '0') AS id,
    level,
    if(level = 'model' OR type_name = 'step_info', CAST(item_number AS VARCHAR), item) AS item_id
FROM raw_calls
