-- One row per execution that an operator record describes, or that ran on an AI Core although none does.
-- version: 1
-- grain: task_uid
-- scope: private
-- inline: true
WITH unnamed AS (
    SELECT
        t.* EXCLUDE (device_type, is_wrapper),
        TRUE AS is_unnamed
    FROM rec_tasks AS t
    ANTI JOIN rec_kernels AS k ON t.task_uid = k.task_uid
    -- A collective can run on the vector cores.
    ANTI JOIN rec_comm_ops AS o ON t.device_id = o.device_id AND t.connection_id = known_id(o.connection_id)
    WHERE t.name IS NULL AND t.is_wrapper IS NOT TRUE AND runs_on_ai_core(t.host_type, t.device_type, t.context_id)
),

records AS (
    SELECT
        *,
        FALSE AS is_unnamed
    FROM rec_kernels
    UNION ALL BY NAME
    SELECT * FROM unnamed
),

identified AS (
    SELECT * FROM with_operator_ids(records)
)

SELECT
    *,
    -- The exporter rounds a start and a length apart, so a trace may state an end that is 2 ns off.
    coalesce(stated_end_ns, end_ns) AS busy_until_ns,
    is_comm_kernel(name) OR coalesce(on_comm_stream, FALSE) AS is_communication
FROM timed(identified)
