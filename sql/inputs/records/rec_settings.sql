-- One row per setting that the capture recorded.
-- version: 1
-- grain: scope, name
SELECT
    NULL::VARCHAR AS scope,   -- profiler, environment or parallelism
    NULL::VARCHAR AS name,    -- as the framework spells it: with_stack, _l2_cache, HCCL_ALGO, world_size, ...
    NULL::VARCHAR AS value    -- empty for a variable that was not set
WHERE FALSE
