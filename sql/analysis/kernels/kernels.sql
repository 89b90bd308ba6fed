-- One row per execution of a compute operator. One that no record describes has a NULL name.
-- version: 1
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
    k.start_ns,            -- ns since the epoch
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
    m.flops,               -- operations of a matrix multiplication, from its shapes; NULL for other kernels
    o.is_dynamic,          -- whether it was compiled for shapes that can vary
    k.model_id,            -- the graph it belongs to; NULL when launched op by op
    k.connection_id,       -- shared with the CANN call that launched it
    k.is_communication,    -- it drives a collective, and does not count as computing
    k.is_warmup            -- it started before collection began
FROM kernel_runs AS k
INNER JOIN operators AS o USING (operator_id)
LEFT JOIN work_launches AS s USING (task_uid)
LEFT JOIN kernel_pipes AS p USING (task_uid)
LEFT JOIN matmul_shapes AS m
    ON
        o.op_type = m.op_type AND o.input_shapes = m.input_shapes AND o.output_shapes = m.output_shapes
        AND o.input_formats IS NOT DISTINCT FROM m.input_formats
        AND o.output_formats IS NOT DISTINCT FROM m.output_formats
LEFT JOIN kernel_classes AS c USING (task_uid)
