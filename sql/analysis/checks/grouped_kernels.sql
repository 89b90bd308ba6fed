-- One row per named kernel that computes, with its row in kernel_groups.
-- version: 1
-- grain: task_uid
-- scope: private
-- inline: true
SELECT
    k.*,
    coalesce(k.op_type, k.name) AS operator,
    kernel_group_id(k) AS group_id
FROM kernels AS k
WHERE NOT k.is_warmup AND NOT k.is_communication AND coalesce(k.op_type, k.name) IS NOT NULL
