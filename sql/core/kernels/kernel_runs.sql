-- One row per execution of a compute operator. Its texts are in `operators`.
-- version: 2
-- grain: task_uid
-- scope: private
SELECT
    device_id,
    task_uid,
    operator_id,
    stream_id,
    task_id,
    known_id(model_id) AS model_id,
    known_id(connection_id) AS connection_id,
    start_ns,
    duration_ns,
    end_ns,
    busy_until_ns,
    e.operator_id IS NOT NULL AS is_exchange,
    is_communication OR is_exchange AS is_communication,
    is_warmup
FROM kernel_records
LEFT JOIN (SELECT operator_id FROM operator_roles WHERE role = 'exchange') AS e USING (operator_id)
WHERE is_operator_kernel(name, core_type)
