-- One row per device and stored counter that means something, with the name that it has on every chip.
-- version: 1
-- grain: device_id, position
-- scope: private
WITH parted AS (
    SELECT
        device_id,
        position,
        nullif(regexp_extract(name, '^(aic|aiv)_', 1), '') AS stored_core,
        regexp_replace(lower(name), '^(aic|aiv)_|_exe|_extra$|\(.*\)$', '', 'g') AS measure
    FROM rec_counter_names
),

owned AS (
    SELECT
        *,
        CASE
            WHEN regexp_matches(measure, '^(mac|mte1|fixpipe|cube|l1|l0a|l0b)_|^l0c_.*_cube$') THEN 'aic'
            WHEN regexp_matches(measure, '^(vec|vector|ub)_') THEN 'aiv'
            WHEN stored_core IS NULL AND starts_with(measure, 'mte3_') THEN 'aiv'
        END AS owner
    FROM parted
)

SELECT
    device_id,
    position,
    stored_core,                             -- NULL on a chip whose one kind of core has every pipe
    coalesce(stored_core, owner) AS core,    -- NULL if it goes by the kernel's core type
    measure || CASE WHEN ends_with(measure, '_time') THEN '_ns' ELSE '' END AS measure,
    ends_with(measure, '_time') AS is_time
FROM owned
-- The vendor also stores zeros for pipes that a core does not have.
WHERE coalesce(stored_core = owner, TRUE)
