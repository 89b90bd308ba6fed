-- One row per execution, with its operator if it has one.
-- version: 1
-- grain: task_uid
-- into: rec_tasks
SELECT
    t.* EXCLUDE (global_task_id),
    0 AS start_frac,
    k.name,
    k.core_type,
    k.block_num,
    k.mix_block_num
FROM unified_executions AS t
LEFT JOIN unified_kernels AS k USING (task_uid)
