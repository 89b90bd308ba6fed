-- One row per host call, numbered along its thread so that a call comes after all that enclose it.
-- version: 1
-- grain: call_uid
-- scope: private
WITH calls AS (
    SELECT
        call_uid,
        coalesce(thread_id, -1) AS thread_id,
        start_ns,
        -- A call without length takes up its nanosecond: it is inside what starts then, and outside what ends then.
        greatest(end_ns, start_ns + 1) AS end_ns,
        CASE WHEN duration_ns = 0 THEN 16 ELSE 0 END + CASE level
            WHEN 'python' THEN 1 WHEN 'mstx' THEN 2 WHEN 'op' THEN 3 WHEN 'queue' THEN 4 WHEN 'acl' THEN 5
            WHEN 'model' THEN 6 WHEN 'node' THEN 7 WHEN 'communication' THEN 8 ELSE 9
        END AS layer
    FROM host_calls
)

SELECT
    call_uid,
    thread_id,
    start_ns,
    end_ns,
    row_number() OVER earlier AS position,
    CASE WHEN lag(end_ns) OVER earlier >= end_ns THEN lag(call_uid) OVER earlier END AS enclosing_previous_uid,
    max(end_ns) OVER earlier AS reach_ns
FROM calls
WINDOW earlier AS (
    PARTITION BY thread_id ORDER BY start_ns, end_ns DESC, layer, call_uid
    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
)
