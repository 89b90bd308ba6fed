-- One row per reading of the AI Core clock.
-- version: 1
-- grain: none
-- into: rec_frequencies
SELECT
    d.device_id,
    e.ts_ns AS time_ns,
    try_cast(json_extract_string(e.args, '/MHz') AS DOUBLE) AS mhz
FROM src_trace AS e
INNER JOIN text_process_devices AS d USING (pid)
WHERE e.ph = 'C' AND e.name = 'AI Core Freq'
