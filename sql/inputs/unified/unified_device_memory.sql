-- One row per reading of the whole device in NPU_MEM.
-- version: 1
-- grain: none
-- into: rec_device_memory
SELECT
    own_device(m.device_id, d.device_id, d.is_alone) AS device_id,
    instant(m.time_ns, 0) AS time_ns,
    m.hbm + coalesce(m.ddr, 0) AS used_bytes
FROM src_db_process_memory AS m
INNER JOIN src_db_strings AS s ON m.type = s.id AND s.value = 'device'
CROSS JOIN default_device AS d
