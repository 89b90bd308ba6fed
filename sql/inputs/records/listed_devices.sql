-- One row per device that the metadata names.
-- version: 1
-- grain: device_id
-- into: rec_devices
-- inline: true
SELECT
    device_id,
    chip_id,
    chip,
    cube_cores,
    vector_cores,
    core_mhz,
    tasks_source,
    begin_ns,
    anchor_ns AS synced_ns,
    end_ns,
    skew_ns
FROM src_devices
ANTI JOIN text_devices USING (device_id)
