-- One row per row that FreqParse would have: the clock when the counters were synchronised, and each change since.
-- version: 1
-- grain: none
-- into: src_freq
SELECT
    0 AS row_id,
    device_id,
    d.anchor_tick AS syscnt,
    coalesce(arg_max(f.mhz, (f.tick, f.row_id)) FILTER (f.tick < d.anchor_tick), d.core_mhz) AS freq
FROM src_raw_frequencies AS f
INNER JOIN raw_devices AS d USING (device_id)
GROUP BY device_id, d.anchor_tick, d.core_mhz
UNION ALL
SELECT
    f.row_id,
    device_id,
    f.tick AS syscnt,
    f.mhz AS freq
FROM src_raw_frequencies AS f
INNER JOIN raw_devices AS d USING (device_id)
WHERE f.tick >= d.anchor_tick
