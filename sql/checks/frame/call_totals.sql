-- One row per name of a host call, so that checks match names once rather than once a call.
-- version: 1
-- grain: level, name
-- scope: private
SELECT
    level,
    name,
    call_activity(level, name) AS activity,
    count(*) AS calls,
    sum(duration_ns)::BIGINT AS total_ns,
    max(duration_ns) AS longest_ns
FROM api_calls
WHERE NOT is_warmup
GROUP BY level, name
