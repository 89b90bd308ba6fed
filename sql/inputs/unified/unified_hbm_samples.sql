-- One row per row of HBM.
-- version: 1
-- grain: none
-- into: rec_hbm_samples
SELECT
    own_device(h.device_id, d.device_id, d.is_alone) AS device_id,
    h.unit,
    s.value = 'write' AS is_write,
    instant(h.time_ns, 0) AS time_ns,
    h.bandwidth AS bytes_per_second
FROM src_db_hbm AS h
INNER JOIN src_db_strings AS s ON h.type = s.id
CROSS JOIN default_device AS d
