-- One row per execution of a compute operator: `kernels`, before it is given its step, class and limit.
-- version: 1
-- grain: task_uid
-- scope: private
-- inline: true
-- Shapes are stored inside literal quotes.
WITH unquoted AS (
    SELECT * REPLACE (replace(input_shapes, '"', '') AS input_shapes, replace(output_shapes, '"', '') AS output_shapes)
    FROM rec_kernels
)

SELECT
    k.device_id,
    k.task_uid,
    k.stream_id,
    k.task_id,
    known_id(k.model_id) AS model_id,
    known_id(k.connection_id) AS connection_id,
    known_text(k.name) AS name,
    known_text(k.op_type) AS op_type,
    known_text(k.core_type) AS core_type,
    known_text(k.host_type) AS host_type,
    k.start_ns,
    whole_ns(k.duration) AS duration_ns,
    k.start_ns + whole_ns(k.duration) AS end_ns,
    k.block_num,
    k.mix_block_num,
    CASE k.op_state WHEN '1' THEN TRUE WHEN '0' THEN FALSE END AS is_dynamic,
    known_text(k.input_shapes) AS input_shapes,
    known_text(k.input_data_types) AS input_data_types,
    known_text(k.input_formats) AS input_formats,
    known_text(k.output_shapes) AS output_shapes,
    known_text(k.output_data_types) AS output_data_types,
    known_text(k.output_formats) AS output_formats,
    is_comm_kernel(k.name) OR coalesce(k.on_comm_stream, FALSE) AS is_communication,
    coalesce(k.start_ns < d.begin_ns, FALSE) AS is_warmup
FROM unquoted AS k
LEFT JOIN rec_devices AS d USING (device_id)
WHERE is_timed(k.start_ns, k.duration) AND is_operator_kernel(k.name, k.core_type)
