-- One row per execution of a compute operator.
-- version: 1
-- grain: task_uid
SELECT
    k.device_id,           -- NPU number on its host
    k.task_uid,            -- its row in tasks
    k.name,                -- the operator's name
    k.op_type,             -- such as MatMulV2; NULL at level 0
    k.core_type,           -- AI_CORE, AI_VECTOR_CORE, MIX_AIC, MIX_AIV, AI_CPU, ...; NULL at level 0
    s.step_id,             -- the step it belongs to; NULL between steps
    k.stream_id,           -- the queue it ran on
    k.task_id,             -- number on its stream
    k.start_ns,            -- ns since the epoch
    k.duration_ns,         -- time on the device
    k.end_ns,              -- start_ns + duration_ns
    k.block_num,           -- blocks on the main core type
    k.mix_block_num,       -- blocks on the other core type of a mixed kernel
    k.input_shapes,        -- tensors are separated by semicolons, dimensions by commas
    k.input_data_types,    -- one per input tensor
    k.input_formats,       -- one per input tensor
    k.output_shapes,       -- as input_shapes
    k.output_data_types,   -- one per output tensor
    k.output_formats,      -- one per output tensor
    k.is_dynamic,          -- whether it was compiled for shapes that can vary
    k.model_id,            -- the graph it belongs to; NULL when launched op by op
    k.connection_id,       -- shared with the CANN call that launched it
    k.is_communication,    -- it drives a collective, and does not count as computing
    k.is_warmup            -- it started before collection began
FROM kernel_runs AS k
LEFT JOIN kernel_steps AS s USING (task_uid)
