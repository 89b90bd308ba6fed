-- One row per timed communication task, still with the vendor's sentinels. `op_uid` is the call that issued it, and
-- `call_id` the call to which the vendor gives it. They differ for a stray task, which was issued outside every call.
-- version: 2
-- grain: device_id, position
-- scope: private
-- inline: true
SELECT
    * EXCLUDE (is_stray) REPLACE (
        if(is_stray, NULL, op_uid) AS op_uid,
        coalesce(group_name, 'N/A') AS group_name,
        coalesce(plane_id, -1) AS plane_id,
        coalesce(is_aicpu, FALSE) AS is_aicpu,
        coalesce(start_frac, 0) AS start_frac
    ),
    coalesce(t.expansion_id, t.op_uid) AS call_id,
    t.is_stray IS NOT TRUE AS is_in_call
FROM timed(rec_comm_tasks) AS t
