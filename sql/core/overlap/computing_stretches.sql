-- One row per stretch of time in which a device ran at least one kernel.
-- version: 1
-- grain: device_id, start_ns
-- scope: private
-- Every task with an operator record counts, reductions of a collective on the AI Core too, as it does for the vendor.
WITH computing AS (
    SELECT
        k.device_id,
        k.start_ns,
        coalesce(k.stated_end_ns, k.start_ns + whole_ns(k.duration)) AS end_ns
    FROM rec_kernels AS k
    LEFT JOIN rec_devices AS d USING (device_id)
    WHERE
        is_timed(k.start_ns, k.duration)
        AND k.start_ns >= coalesce(d.begin_ns, 0)
        AND NOT is_comm_kernel(k.name)
        AND k.on_comm_stream IS NOT TRUE
)

SELECT * FROM interval_union(computing)
