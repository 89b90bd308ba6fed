-- One row per kernel of a table whose start times a spreadsheet destroyed. Such a kernel has a duration, but no place in
-- time: it is in `kernels` and in the totals by type, and in nothing that needs a timeline.
-- version: 1
-- grain: task_uid
-- scope: private
SELECT
    k.* REPLACE (known_id(k.model_id) AS model_id),
    whole_ns(k.duration) AS duration_ns,
    is_comm_kernel(k.name) AS is_communication,
    FALSE AS is_warmup
FROM with_operator_ids(rec_kernels) AS k
SEMI JOIN src_capture AS c ON c.input_kind = 'text'
WHERE
    is_timed(0, k.duration)
    AND is_operator_kernel(k.name, k.core_type)
    AND NOT EXISTS (SELECT 1 FROM rec_kernels AS t WHERE t.start_ns IS NOT NULL)
