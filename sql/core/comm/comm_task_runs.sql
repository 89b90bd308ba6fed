-- One row per timed communication task, still with the vendor's sentinels. `call_id` is the call as the vendor groups it.
-- version: 1
-- grain: device_id, position
-- scope: private
-- inline: true
SELECT
    t.* REPLACE (
        coalesce(t.group_name, 'N/A') AS group_name,
        coalesce(t.plane_id, -1) AS plane_id,
        coalesce(t.is_aicpu, FALSE) AS is_aicpu,
        coalesce(t.is_stray, FALSE) AS is_stray,
        coalesce(t.start_frac, 0) AS start_frac
    ),
    coalesce(t.expansion_id, t.op_uid) AS call_id,
    coalesce(t.start_ns < d.begin_ns, FALSE) AS is_warmup
FROM rec_comm_tasks AS t
LEFT JOIN rec_devices AS d USING (device_id)
WHERE is_timed(t.start_ns, t.duration)
