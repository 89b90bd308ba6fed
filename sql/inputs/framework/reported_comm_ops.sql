-- One row per call of the report, for a capture that has nothing but the report.
-- version: 1
-- grain: op_uid
-- into: rec_comm_ops
SELECT
    row_number() OVER (ORDER BY r.start_ns, r.name, r.occurrence) AS op_uid,
    d.device_id,
    r.name,
    comm_type_in(r.name) AS op_type,
    coalesce(g.group_name, r.group_hash) AS group_name,
    r.group_hash,
    contains(r.name, 'AicpuKernel') AS is_aicpu,
    r.start_ns,
    0 AS start_frac,
    r.elapse_ns AS duration
FROM reported_calls AS r
LEFT JOIN hashed_groups AS g USING (group_hash)
CROSS JOIN default_device AS d
WHERE NOT EXISTS (SELECT 1 FROM unified_comm_ops) AND NOT EXISTS (SELECT 1 FROM text_comm_ops)
