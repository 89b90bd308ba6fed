-- One row per execution of a compute operator. One that no record describes has a NULL name.
-- version: 2
-- grain: task_uid
SELECT
    k.device_id,           -- NPU number on its host
    k.task_uid,            -- its row in tasks
    o.name,                -- the operator's name
    o.op_type,             -- such as MatMulV2; NULL at level 0
    o.core_type,           -- AI_CORE, AI_VECTOR_CORE, MIX_AIC, MIX_AIV, AI_CPU, ...; NULL at level 0
    c.kernel_class,        -- fa, conv, matmul, vector, tensor_move, other_cube, paged_attention, fused_comm or communication
    s.step_id,             -- the step it belongs to; NULL between steps
    k.stream_id,           -- the queue it ran on
    k.task_id,             -- number on its stream
    k.start_ns,            -- ns since the epoch; NULL if a spreadsheet destroyed all start times
    k.duration_ns,         -- time on the device
    k.end_ns,              -- start_ns + duration_ns
    o.block_num,           -- blocks on the main core type, as recorded: 0 at level 0
    o.mix_block_num,       -- blocks on the other core type of a mixed kernel
    o.input_shapes,        -- tensors are separated by semicolons, dimensions by commas
    o.input_data_types,    -- one per input tensor
    o.input_formats,       -- one per input tensor
    o.output_shapes,       -- as input_shapes
    o.output_data_types,   -- one per output tensor
    o.output_formats,      -- one per output tensor
    p.bound_pipe,          -- the busiest pipe: mac, vec, scalar, mte1, mte2, mte3 or fixpipe; NULL without usable counters
    p.bound_ratio,         -- the share of its core's time in which that pipe was busy, 0 to 1
    possible_flops(w.flops, r.role, p.mac_cycles) AS flops,   -- operations of a matmul, attention or convolution, from its shapes; NULL if they do not tell
    o.is_dynamic,          -- whether it was compiled for shapes that can vary
    k.model_id,            -- the graph it belongs to; NULL when launched op by op
    k.connection_id,       -- shared with the CANN call that launched it
    k.is_communication,    -- it drives a collective or only exchanges data, and does not count as computing
    k.is_warmup,           -- it started before collection began
    r.role,                -- what it is in a model, by kernel_patterns: matmul, attention, norm, exchange, layout, ...
    w.bytes_moved,         -- the size of its inputs and outputs; NULL if it touches only a part of them
    possible_flops(w.flops, r.role, p.mac_cycles) / nullif(k.duration_ns * h.peak_tflops * w.relative_peak * 1000, 0)
        AS peak_share      -- flops over what the chip could do in its time with its data type, 0 to 1
FROM (
    SELECT
        device_id, task_uid, operator_id, stream_id, task_id, model_id, connection_id,
        start_ns, duration_ns, end_ns, is_communication, is_warmup
    FROM kernel_runs
    UNION ALL
    SELECT
        device_id, task_uid, operator_id, stream_id, task_id, model_id, connection_id,
        start_ns, duration_ns, NULL AS end_ns, is_communication, is_warmup
    FROM timeless_kernels
) AS k
INNER JOIN operators AS o USING (operator_id)
LEFT JOIN work_launches AS s USING (task_uid)
LEFT JOIN kernel_pipes AS p USING (task_uid)
LEFT JOIN operator_roles AS r USING (operator_id)
LEFT JOIN operator_work AS w USING (operator_id)
LEFT JOIN chip_peaks AS h ON k.device_id = h.device_id
LEFT JOIN kernel_classes AS c USING (task_uid)
