-- One row per named kernel that computes, with its row in kernel_groups.
-- version: 2
-- grain: task_uid
-- scope: private
SELECT
    k.device_id,
    k.task_uid,
    kernel_group_id(k) AS group_id,
    k.step_id,
    k.stream_id,
    k.start_ns,
    k.duration_ns,
    k.bound_ratio,
    coalesce(k.core_type = 'AI_CPU', FALSE) AS is_aicpu
FROM kernels AS k
WHERE NOT k.is_warmup AND NOT k.is_communication AND coalesce(k.op_type, k.name) IS NOT NULL
