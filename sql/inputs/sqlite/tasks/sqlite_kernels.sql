-- One row per execution whose task key TaskInfo has.
-- version: 1
-- grain: task_uid
-- into: rec_kernels
SELECT
    t.task_uid,
    device_id,
    stream_id,
    task_id,
    batch_id,
    context_id,
    o.model_id,
    o.index_id,
    t.connection_id,
    t.start_ns,
    t.start_frac,
    t.duration,
    o.op_name AS name,
    o.op_type,
    o.task_type AS core_type,
    t.host_type,
    o.op_state,
    o.op_flag AS hf32,
    o.block_num,
    o.mix_block_num,
    o.input_shapes,
    o.input_data_types,
    o.input_formats,
    o.output_shapes,
    o.output_data_types,
    o.output_formats,
    o.thread_id,
    tick_instant(nullif(o.timestamp, 0), c.host_mhz, c.host_anchor_tick, c.host_anchor_ns) AS launch_ns,
    stream_id IN (SELECT m.aicpu_kfc_stream_id FROM src_mc2_comm_info AS m) AS on_comm_stream
FROM sqlite_tasks AS t
INNER JOIN sqlite_operators AS o USING (device_id, stream_id, task_id, batch_id, context_id)
CROSS JOIN src_capture AS c
