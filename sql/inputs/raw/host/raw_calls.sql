-- One row per CANN call: those recorded whole, and the events taken two by two.
-- version: 1
-- grain: row_id
-- inline: true
WITH events AS (
    SELECT
        *,
        row_number() OVER same AS number,
        lead(begin_tick) OVER same AS next_tick
    FROM src_raw_api
    WHERE end_tick = -1
    WINDOW same AS (PARTITION BY level, type_name, thread_id, request_id, item_number ORDER BY row_id)
)

SELECT * FROM src_raw_api
WHERE end_tick <> -1
UNION ALL
SELECT * EXCLUDE (number, next_tick) REPLACE (next_tick AS end_tick)
FROM events
WHERE number % 2 = 1 AND next_tick IS NOT NULL
