-- One row per execution of a communication task, with the number of its call and the name of its group.
-- version: 1
-- grain: device_id, position
-- into: rec_comm_tasks
SELECT
    t.* EXCLUDE (origin, op_name, launch, op_type, task_type, connection_id, index_id, group_hash),
    c.op_uid,
    CASE WHEN t.origin = 'expanded' THEN c.call_id END AS expansion_id,
    coalesce(g.name, t.group_hash, 'N/A') AS group_name,
    t.origin = 'fused' AS is_aicpu
FROM sqlite_comm_rows AS t
LEFT JOIN sqlite_comm_calls AS c
    ON t.device_id = c.device_id AND t.origin = c.origin AND t.op_name = c.op_name AND coalesce(t.launch, 0) = c.launch
LEFT JOIN rec_hashed_names AS g ON t.group_hash = g.hash
