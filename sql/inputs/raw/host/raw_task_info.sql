-- One row per row that TaskInfo would have: one for each context of an operator's task, or one for the task.
-- version: 1
-- grain: row_id
-- into: src_task_info
SELECT
    65536 * t.row_id + coalesce(c.context_id, 0) AS row_id,
    t.device_id,
    t.model_id,
    t.request_id AS index_id,
    t.stream_id,
    t.task_id,
    t.batch_id,
    coalesce(c.context_id, no_id()) AS context_id,
    coalesce(t.blocks, 0) AS block_num,
    coalesce(t.mix_blocks, 0) AS mix_block_num,
    t.thread_id,
    t.tick AS timestamp,
    t.name AS op_name,
    coalesce(t.op_type, 'N/A') AS op_type,
    coalesce(t.core_type, 'N/A') AS task_type,
    -- What a static graph's load reports is kept out of the files that age.
    CASE t.is_aging WHEN 1 THEN '1' WHEN 0 THEN '0' ELSE 'N/A' END AS op_state,
    CASE WHEN t.op_flag > 0 THEN 'YES' WHEN t.op_flag = 0 THEN 'NO' ELSE 'N/A' END AS op_flag,
    coalesce(s.input_shapes, 'N/A') AS input_shapes,
    coalesce(s.input_data_types, 'N/A') AS input_data_types,
    coalesce(s.input_formats, 'N/A') AS input_formats,
    coalesce(s.output_shapes, 'N/A') AS output_shapes,
    coalesce(s.output_data_types, 'N/A') AS output_data_types,
    coalesce(s.output_formats, 'N/A') AS output_formats
FROM raw_operator_tasks AS t
LEFT JOIN (SELECT * FROM raw_launch_contexts WHERE NOT is_comm) AS c ON t.row_id = c.row_id
LEFT JOIN raw_tensor_texts AS s ON t.list_id = s.list_id
WHERE t.name IS NOT NULL
