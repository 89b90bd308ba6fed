-- One row per reading of the AI Core clock. It holds until the next reading.
-- version: 1
-- grain: device_id, time_ns
SELECT
    device_id,          -- NPU number on its host
    time_ns,            -- ns since the epoch
    min(mhz) AS mhz     -- the clock from then on
FROM rec_frequencies
WHERE mhz > 0
GROUP BY device_id, time_ns
ORDER BY device_id, time_ns
