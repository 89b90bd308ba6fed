-- One row per device and step: `steps`, before it is given its kind. A capture without any has one, its whole span.
-- version: 1
-- grain: device_id, step_id
-- scope: private
-- A serving job marks no steps of its own. Ranges on the host lose the kernels of a replay, which have no launch, so
-- where graphs are replayed the forward passes come first.
WITH candidates AS (
    SELECT * FROM step_candidates
    UNION ALL BY NAME
    SELECT
        r.step_id,
        r.start_ns,
        r.end_ns,
        d.device_id,
        'range' AS source,
        if(d.device_id IN (SELECT k.device_id FROM kernel_runs AS k WHERE k.model_id IS NOT NULL), 5, 3) AS preference,
        TRUE AS is_host_range
    FROM serving_ranges AS r
    CROSS JOIN devices AS d
    UNION ALL BY NAME
    SELECT
        *,
        'pass' AS source,
        4 AS preference,
        FALSE AS is_host_range
    FROM forward_passes
),

preferred AS (
    SELECT * FROM candidates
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
    *,
    end_ns - start_ns AS duration_ns
FROM chosen
