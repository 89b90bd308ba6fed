-- One row per stretch of time in which a device ran at least one kernel.
-- version: 2
-- grain: device_id, start_ns
-- scope: private
-- Every task with an operator record counts, reductions of a collective on the AI Core too, as it does for the vendor.
WITH computing AS (
    SELECT
        device_id,
        start_ns,
        busy_until_ns AS end_ns
    FROM kernel_records
    ANTI JOIN (SELECT task_uid FROM kernel_runs WHERE is_exchange) AS exchanges USING (task_uid)
    WHERE NOT is_warmup AND NOT is_communication
)

SELECT * FROM interval_union(computing)
