-- One row per device and step. Steps do not nest; a capture that marks none has one, its whole span.
-- version: 1
-- grain: device_id, step_id
WITH marked AS (
    SELECT
        d.device_id,
        s.step_id,
        'framework' AS source,
        s.start_ns,
        s.end_ns,
        s.is_host_range
    FROM rec_steps AS s
    INNER JOIN rec_devices AS d ON coalesce(s.device_id, d.device_id) = d.device_id
),

chosen AS (
    SELECT * FROM marked
    UNION ALL
    SELECT
        device_id,
        1 AS step_id,
        'capture' AS source,
        start_ns,
        end_ns,
        FALSE AS is_host_range
    FROM spans
    ANTI JOIN marked USING (device_id)
)

SELECT
    device_id,                          -- NPU number on its host
    step_id,                            -- the framework's number, else counted from 1
    source,                             -- framework, iteration, marker or capture
    start_ns,                           -- ns since the epoch
    end_ns,                             -- ns since the epoch
    end_ns - start_ns AS duration_ns,   -- end_ns - start_ns
    is_host_range                       -- if so, work belongs to the step in which it was launched, not run
FROM chosen
