-- One row per name of a host call. Calls nest, so their times must not be summed across names.
-- version: 2
-- grain: level, name
SELECT
    level,                                   -- as in api_calls
    name,                                    -- as in api_calls
    call_activity(level, name) AS activity,  -- gc, dataloader, compile, allocation, synchronize or operator; NULL if the name does not say
    count(*) AS calls,                       -- number of calls, warm-up left out
    sum(duration_ns)::BIGINT AS total_ns,    -- their summed time
    max(duration_ns) AS longest_ns           -- the longest of them
FROM api_calls
WHERE NOT is_warmup
GROUP BY level, name
ORDER BY level, name
