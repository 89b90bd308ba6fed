-- One row per call in communication.json, which nests step, class of call and "name@group".
-- version: 1
-- grain: none
WITH by_step AS (
    SELECT unnest(map_entries(from_json(content, '"MAP(VARCHAR, MAP(VARCHAR, MAP(VARCHAR, JSON)))"'))) AS entry
    FROM src_communication_json
),

by_call AS (
    SELECT
        entry.key AS step,
        unnest(flatten(list_transform(map_values(entry.value), calls -> map_entries(calls)))) AS entry
    FROM by_step
)

SELECT
    c.step,
    split_part(c.entry.key, '@', 1) AS hccl_op_name,
    nullif(split_part(c.entry.key, '@', 2), '') AS group_name,
    from_json(json_extract(c.entry.value, '/Communication Time Info'), '"MAP(VARCHAR, DOUBLE)"') AS times,
    from_json(json_extract(c.entry.value, '/Communication Bandwidth Info'), '"MAP(VARCHAR, JSON)"') AS transports
FROM by_call AS c
