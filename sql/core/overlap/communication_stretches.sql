-- One row per stretch of time in which at least one communication call was under way on a device.
-- version: 1
-- grain: device_id, start_ns
-- scope: private
WITH calls AS (
    SELECT
        device_id,
        start_ns,
        busy_until_ns AS end_ns
    FROM comm_runs
    WHERE NOT is_warmup
    UNION ALL
    SELECT
        device_id,
        start_ns,
        end_ns
    FROM timed(rec_comm_expansions)
    WHERE NOT is_warmup
)

SELECT * FROM interval_union(calls)
