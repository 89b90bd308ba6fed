-- One row per computing kernel, with the group of like kernels through which checks claim its time.
-- version: 1
-- grain: task_uid
-- scope: private
-- inline: true
SELECT
    *,
    coalesce(op_type, name) AS operator,
    (hash(operator, core_type, input_shapes, input_data_types, input_formats, block_num, bound_pipe) >> 1)::BIGINT AS group_id
FROM kernels
WHERE NOT is_warmup AND NOT is_communication AND coalesce(op_type, name) IS NOT NULL
