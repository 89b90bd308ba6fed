-- One row per reading of the AI Core clock.
-- version: 1
-- grain: none
-- into: rec_frequencies
-- inline: true
SELECT
    device_id,
    time_ns,
    mhz
FROM src_db_frequencies
