-- One row per device and counter.
-- version: 1
-- grain: device_id, position
-- into: rec_counter_names
-- inline: true
SELECT DISTINCT
    d.device_id,
    c.position,
    c.name
FROM unified_counter_ids AS c
CROSS JOIN src_devices AS d
