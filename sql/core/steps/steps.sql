-- One row per device and step. Steps do not nest; a capture that marks none has one, its whole span.
-- version: 1
-- grain: device_id, step_id
WITH preferred AS (
    SELECT * FROM step_candidates
    WHERE step_id IS NOT NULL AND end_ns >= start_ns
    QUALIFY
        preference = min(preference) OVER (PARTITION BY device_id)
        AND row_number() OVER (PARTITION BY device_id, preference, step_id ORDER BY start_ns, end_ns) = 1
),

reach AS (
    SELECT
        *,
        max(end_ns) OVER (
            PARTITION BY device_id ORDER BY start_ns ASC, end_ns DESC, step_id ASC
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS taken_until_ns
    FROM preferred
),

chosen AS (
    -- A range inside another is no step, and one that overlaps another begins where that ends.
    SELECT
        device_id,
        step_id,
        source,
        greatest(start_ns, taken_until_ns) AS start_ns,
        end_ns,
        is_host_range
    FROM reach
    WHERE taken_until_ns IS NULL OR end_ns > taken_until_ns
    UNION ALL
    SELECT
        device_id,
        1 AS step_id,
        'capture' AS source,
        start_ns,
        end_ns,
        FALSE AS is_host_range
    FROM spans
    ANTI JOIN preferred USING (device_id)
)

SELECT
    device_id,                          -- NPU number on its host
    step_id,                            -- the framework's or the iteration's number, else counted from 1
    source,                             -- framework, iteration, marker or capture
    start_ns,                           -- ns since the epoch
    end_ns,                             -- ns since the epoch
    end_ns - start_ns AS duration_ns,   -- end_ns - start_ns
    is_host_range                       -- if so, work belongs to the step in which it was launched, not run
FROM chosen
