-- One row per device and stretch between two samples of its HBM traffic, summed over the HBM units.
-- version: 1
-- grain: device_id, end_ns
WITH stretches AS (
    SELECT
        *,
        lag(time_ns) OVER (PARTITION BY device_id, unit, is_write ORDER BY time_ns) AS start_ns
    FROM rec_hbm_samples
),

-- A unit's first sample follows no other, so it has no rate.
rates AS (
    SELECT
        *,
        coalesce(bytes_per_second / 1e9, bytes / (time_ns - start_ns)) AS gbps
    FROM stretches
    WHERE time_ns > start_ns
)

SELECT
    r.device_id,                                                    -- NPU number on its host
    max(r.start_ns) AS start_ns,                                    -- the sample before, ns since the epoch
    r.time_ns - max(r.start_ns) AS duration_ns,                     -- the sampling interval, usually 20 ms
    r.time_ns AS end_ns,                                            -- this sample
    sum(r.gbps) FILTER (NOT r.is_write) AS read_gbps,               -- mean rate of reading, in 10^9 bytes a second
    sum(r.gbps) FILTER (r.is_write) AS write_gbps,                  -- mean rate of writing
    coalesce(max(r.start_ns) < min(d.begin_ns), FALSE) AS is_warmup -- it started before collection began
FROM rates AS r
LEFT JOIN rec_devices AS d USING (device_id)
GROUP BY r.device_id, r.time_ns
ORDER BY r.device_id, r.time_ns
