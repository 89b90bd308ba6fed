-- One row per HBM unit, direction and sample.
-- version: 1
-- grain: none
-- into: rec_hbm_samples
SELECT
    device_id,
    h.unit,
    h.is_write <> 0 AS is_write,
    coalesce(instant(h.time_ns, 0), sampled_instant(h.sampled_us, d.anchor_ns)) AS time_ns,
    32 * h.transfers AS bytes
FROM src_raw_hbm AS h
INNER JOIN src_devices AS d USING (device_id)
