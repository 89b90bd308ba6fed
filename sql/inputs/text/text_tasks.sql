-- One row per execution, with its operator if it has one. A text export shows no wrappers.
-- version: 1
-- grain: task_uid
-- into: rec_tasks
SELECT
    e.* EXCLUDE (table_row, trace_row, disagreement, is_kernel, stated_end_ns),
    0 AS start_frac,
    FALSE AS is_wrapper,
    k.name,
    k.core_type,
    k.block_num,
    k.mix_block_num
FROM text_executions AS e
LEFT JOIN text_kernels AS k USING (task_uid)
