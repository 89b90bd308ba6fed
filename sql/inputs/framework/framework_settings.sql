-- One row per setting of the profiler, the environment or the job's parallelism.
-- version: 1
-- grain: scope, name
-- into: rec_settings
-- inline: true
SELECT
    scope,
    name,
    value
FROM src_settings
