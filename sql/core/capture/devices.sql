-- One row per device.
-- version: 1
-- grain: device_id
SELECT
    device_id,                -- NPU number on its host
    coalesce(
        chip,
        CASE
            WHEN chip_id = 0 THEN 'Ascend310'
            WHEN chip_id = 1 THEN 'Ascend910A'
            WHEN chip_id = 4 THEN 'Ascend310P'
            WHEN chip_id = 5 THEN 'Ascend910B'
            WHEN chip_id = 7 THEN 'Ascend310B'
            WHEN chip_id = 15 THEN 'Ascend950'
        END
    ) AS chip,                -- product name, such as Ascend910B
    chip_id,                  -- the vendor's number for the chip generation (platform_version)
    cube_cores,               -- number of cube (AI) cores
    vector_cores,             -- number of vector cores
    core_mhz,                 -- rated clock of the cores
    tasks_source,             -- stored (the vendor's association was there) or derived (from the device log)
    begin_ns AS start_ns      -- start of collection, ns since the epoch; what starts earlier is warm-up
FROM rec_devices
