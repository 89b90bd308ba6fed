-- One row per kernel that passes a command's filters.
-- version: 1
-- grain: capture_id, task_uid
-- inline: true
SELECT k.*
FROM kernels AS k
CROSS JOIN top_choices
WHERE NOT k.is_warmup AND is_chosen(k, top_choices)
