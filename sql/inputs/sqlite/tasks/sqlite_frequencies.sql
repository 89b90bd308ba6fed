-- One row per row of FreqParse.
-- version: 1
-- grain: none
-- into: rec_frequencies
-- inline: true
SELECT
    device_id,
    tick_instant(nullif(f.syscnt, 0), d.tick_mhz, d.anchor_tick, d.anchor_ns) AS time_ns,
    f.freq AS mhz
FROM src_freq AS f
INNER JOIN src_devices AS d USING (device_id)
