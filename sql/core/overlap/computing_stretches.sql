-- One row per stretch of time in which a device ran at least one kernel.
-- version: 2
-- grain: device_id, start_ns
-- scope: private
-- Every task with an operator record counts, reductions of a collective on the AI Core too, as it does for the vendor.
WITH computing AS (
    SELECT device_id, start_ns, busy_until_ns AS end_ns FROM kernel_runs
    WHERE NOT is_warmup AND NOT is_communication
    UNION ALL
    SELECT device_id, start_ns, busy_until_ns AS end_ns FROM kernel_records
    WHERE NOT is_warmup AND NOT is_communication AND NOT is_operator_kernel(name, core_type)
)

SELECT * FROM interval_union(computing)
