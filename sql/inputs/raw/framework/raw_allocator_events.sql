-- One row per event of the framework's allocators on an NPU (device type 20).
-- version: 1
-- grain: row_id
-- inline: true
WITH devices AS (
    SELECT
        min(device_id) AS device_id,
        count(*) = 1 AS is_alone
    FROM src_devices
)

SELECT
    e.* REPLACE (
        own_device(e.device_id, d.device_id, d.is_alone) AS device_id,
        coalesce(e.kind, if(e.size_bytes > 0, 0, 1)) AS kind
    )
FROM src_raw_allocator AS e
CROSS JOIN devices AS d
WHERE e.device_type = 20
