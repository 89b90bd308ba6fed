-- One row per record of counters, with its kernel: the last execution of its key to start before the record ends.
-- A mixed kernel has one record for its main kind of core, and records of blocks for the other kind.
-- version: 1
-- grain: device_id, row_id
WITH records AS (
    SELECT
        device_id,
        r.row_id,
        packed_stream(r.s, r.t, r.task_type, d.is_wide) AS stream_id,
        packed_task(r.s, r.t, r.task_type, d.is_wide) AS task_id,
        if(r.mode = 4, r.context_id, no_id()) AS context_id,
        tick_instant(r.end_tick, d.tick_mhz, d.anchor_tick, d.anchor_ns) AS end_ns,
        r.function = 40 AS is_main,
        CASE
            WHEN r.function = 41 THEN r.is_vector_block = 1
            WHEN d.chip_id = 7 THEN FALSE
            WHEN r.mode = 4 THEN r.subtask_type NOT IN (0, 6)
            ELSE r.mode = 1
        END AS is_vector
    FROM src_raw_counters AS r
    INNER JOIN raw_devices AS d USING (device_id)
    WHERE r.has_overflowed = 0 AND (r.function = 40 OR (r.subtask_type, r.is_vector_block) IN ((6, 1), (7, 0)))
),

kernels AS (
    SELECT
        task_uid,
        device_id,
        stream_id,
        task_id,
        context_id,
        start_ns,
        duration
    FROM rec_kernels
),

-- One reading of 0 MHz discredits all of a device's.
readings AS (
    SELECT * FROM rec_frequencies
    QUALIFY min(mhz) OVER (PARTITION BY device_id) > 0
)

SELECT
    r.device_id,
    r.row_id,
    f.mhz,
    r.is_main,
    r.is_vector,
    -- A record that ends a millisecond after that execution belongs to a later one, which the log has lost.
    CASE WHEN r.end_ns - k.start_ns <= k.duration + 1e6 THEN k.task_uid END AS task_uid
FROM records AS r
ASOF LEFT JOIN readings AS f ON r.device_id = f.device_id AND r.end_ns >= f.time_ns
ASOF LEFT JOIN kernels AS k
    ON
        r.device_id = k.device_id AND r.stream_id = k.stream_id AND r.task_id = k.task_id
        AND r.context_id = k.context_id AND r.end_ns >= k.start_ns
