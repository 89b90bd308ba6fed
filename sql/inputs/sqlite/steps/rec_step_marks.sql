-- One row per all-reduce or GetNext that is marked inside a row of rec_step_traces.
-- version: 1
-- grain: device_id, position, kind, number
WITH marks AS (
    SELECT
        device_id,
        t.row_id AS position,
        'reduce' AS kind,
        r.row_id,
        r.start_tick,
        r.end_tick
    FROM src_all_reduce AS r
    INNER JOIN src_training_trace AS t USING (device_id, model_id, iteration_end)
    UNION ALL
    SELECT
        g.device_id,
        t.row_id AS position,
        'get_next' AS kind,
        g.row_id,
        g.start_time AS start_tick,
        g.end_time AS end_tick
    FROM src_get_next AS g
    INNER JOIN src_training_trace AS t
        ON g.device_id = t.device_id AND g.model_id = t.model_id AND g.index_id = t.iteration_id
)

SELECT
    device_id,
    m.position,  -- of the row of rec_step_traces
    m.kind,  -- reduce or get_next
    row_number() OVER (PARTITION BY device_id, m.position, m.kind ORDER BY m.row_id) - 1 AS number,  -- from 0 within the iteration and kind
    tick_instant(m.start_tick, d.tick_mhz, d.anchor_tick, d.anchor_ns) AS start_ns,
    tick_instant(m.end_tick, d.tick_mhz, d.anchor_tick, d.anchor_ns) AS end_ns,
    tick_us(m.end_tick - m.start_tick, d.tick_mhz) AS duration_us
FROM marks AS m
INNER JOIN src_devices AS d USING (device_id)
WHERE m.start_tick > 0 AND m.end_tick > 0
