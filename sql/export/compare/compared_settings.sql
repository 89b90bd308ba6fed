-- One row per profiler setting, or chip, in which two compared devices differ. Both sides must record it.
-- version: 1
-- grain: name, base_value, new_value
WITH recorded AS (
    SELECT
        d.pair,
        d.side,
        s.name,
        s.value
    FROM settings AS s
    INNER JOIN compared_devices AS d ON s.capture_id = d.capture_id
    -- The level is compared below, for every format. The others do not touch a step's time.
    WHERE
        s.scope = 'profiler'
        AND NOT regexp_matches(s.name, 'profiler_level|export_type|data_simplification|schedule|rank_id')
    UNION ALL
    SELECT
        d.pair,
        d.side,
        unnest(['level', 'counter_group', 'chip']) AS name,
        unnest([CAST(c.level AS VARCHAR), c.counter_group, v.chip]) AS value
    FROM compared_devices AS d
    INNER JOIN captures AS c ON d.capture_id = c.capture_id
    INNER JOIN devices AS v ON d.capture_id = v.capture_id AND d.device_id = v.device_id
)

SELECT DISTINCT
    b.name,
    b.value AS base_value,
    n.value AS new_value
FROM recorded AS b
INNER JOIN recorded AS n ON b.pair = n.pair AND b.name = n.name
WHERE b.side = 'base' AND n.side = 'new' AND b.value <> n.value
