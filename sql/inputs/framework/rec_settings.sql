-- One row per setting that the capture recorded.
-- version: 1
-- grain: scope, name
-- inline: true
SELECT
    scope,  -- profiler, environment, parser_environment or parallelism
    name,  -- as the framework spells it: with_stack, _l2_cache, HCCL_ALGO, world_size, ...
    value  -- empty for a variable that was not set
FROM src_settings
UNION DISTINCT
SELECT
    'profiler' AS scope,
    'framework' AS name,
    'mindspore' AS value
FROM text_processes
WHERE process = 'MindSpore'
