-- One row per stretch of time in which at least one communication call was under way on a device.
-- version: 1
-- grain: device_id, start_ns
-- scope: private
WITH calls AS (
    SELECT
        device_id,
        start_ns,
        coalesce(stated_end_ns, end_ns) AS end_ns
    FROM comm_runs
    WHERE NOT is_warmup
    UNION ALL
    SELECT
        e.device_id,
        e.start_ns,
        e.start_ns + whole_ns(e.duration) AS end_ns
    FROM rec_comm_expansions AS e
    LEFT JOIN rec_devices AS d USING (device_id)
    WHERE e.start_ns >= coalesce(d.begin_ns, 0)
)

SELECT * FROM interval_union(calls)
