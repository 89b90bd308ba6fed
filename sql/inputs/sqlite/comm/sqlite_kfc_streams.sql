-- One row per stream that carries a group's tasks from the AI CPU, on each device whose KfcTask has to be derived.
-- version: 1
-- grain: device_id, group_hash, stream_id
WITH group_streams AS (
    SELECT
        group_name AS group_hash,
        try_cast(unnest(string_split(comm_stream_ids, ',')) AS BIGINT) AS stream_id
    FROM src_mc2_comm_info
)

SELECT DISTINCT
    d.device_id,
    l.group_hash,
    l.stream_id
FROM group_streams AS l
CROSS JOIN src_devices AS d
WHERE l.stream_id IS NOT NULL AND d.device_id NOT IN (SELECT DISTINCT k.device_id FROM src_kfc_task AS k)
