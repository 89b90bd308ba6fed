-- One row per CANN call: those of ApiData, and each pair of begin and end marks in EventData.
-- version: 1
-- grain: call_uid
-- into: stored_calls
-- inline: true
WITH marks AS (
    SELECT
        *,
        row_number() OVER same AS number,
        lead(timestamp) OVER same AS next_tick
    FROM src_event_data
    WINDOW same AS (PARTITION BY level, thread_id, struct_type, request_id, item_id ORDER BY row_id)
),

calls AS (
    SELECT
        2 * row_id AS call_uid,
        level,
        struct_type,
        id,
        item_id,
        thread_id,
        connection_id,
        start_tick,
        end_tick,
        FALSE AS is_event_pair
    FROM src_api_data
    UNION ALL
    SELECT
        2 * row_id + 1 AS call_uid,
        level,
        struct_type,
        '0' AS id,
        item_id,
        thread_id,
        connection_id,
        timestamp AS start_tick,
        next_tick AS end_tick,
        TRUE AS is_event_pair
    FROM marks
    WHERE number % 2 = 1
)

SELECT
    a.call_uid,
    CASE a.level WHEN 'hccl' THEN 'communication' ELSE a.level END AS level,
    CASE
        WHEN a.level = 'acl' THEN a.id
        WHEN a.level IN ('runtime', 'model', 'node') THEN a.struct_type
        ELSE a.item_id
    END AS name,
    a.thread_id,
    a.connection_id,
    -- A call that was under way when profiling began has a start of 0.
    start_within(
        tick_instant(nullif(a.start_tick, 0), c.host_mhz, c.host_anchor_tick, c.host_anchor_ns),
        tick_span(a.end_tick - a.start_tick, c.host_mhz), rec_window
    ) AS start_ns,
    tick_fraction(a.start_tick, c.host_mhz, c.host_anchor_tick) AS start_frac,
    tick_span(a.end_tick - a.start_tick, c.host_mhz) AS duration,
    a.level AS stored_level,
    a.struct_type,
    a.id AS api_id,
    a.item_id,
    a.is_event_pair
FROM calls AS a
CROSS JOIN src_capture AS c
CROSS JOIN rec_window
