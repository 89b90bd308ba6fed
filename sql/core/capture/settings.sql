-- One row per setting that the capture recorded.
-- version: 1
-- grain: scope, name
SELECT
    scope,                       -- profiler, environment or parallelism
    name,                        -- as the framework spells it
    nullif(value, '') AS value   -- NULL for a variable that was not set
FROM rec_settings
