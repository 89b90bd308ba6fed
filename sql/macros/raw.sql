-- For the records of raw captures.

-- The stream and the task in the two id words of a device record. With `is_wide`, streams have 15 bits.
CREATE MACRO packed_stream(s, t, task_type, is_wide) AS CASE
    WHEN is_wide THEN if(s >= 32768 AND task_type NOT IN (3, 4), t, s) & 32767
    ELSE if((s & 12288) = 8192, t, s) & 2047
END;

CREATE MACRO packed_task(s, t, task_type, is_wide) AS CASE
    WHEN is_wide THEN if(s >= 32768 AND task_type NOT IN (3, 4), (t & 32768) + (s & 32767), t)
    WHEN (s & 4096) > 0 THEN (s & 57344) + (t & 8191)
    WHEN (s & 8192) > 0 THEN (t & 61440) + (s & 4095)
    ELSE t
END;

-- The stream of a scheduler's record, whose ids are not packed.
CREATE MACRO plain_stream(s, is_wide) AS s & if(is_wide, 32767, 2047);

-- The monotonic ns of a device's tick. It is a double, as in the vendor's tables, so that both give the same durations.
CREATE MACRO device_ns(tick, mhz, anchor_tick, anchor_mono) AS tick_span(tick - anchor_tick, mhz) + anchor_mono;

-- The instant of a system sample, which counts us from the synchronisation of the device. NULL beyond a year.
CREATE MACRO sampled_instant(sampled_us, anchor_ns) AS
CASE WHEN sampled_us BETWEEN 0 AND 3.2e13 THEN anchor_ns + 1000 * sampled_us END;

-- The time in which `cores` work through the `cycles` of all `blocks`; 0 if a figure is unknown.
-- The vendor's tables of a 310B have two places. Those of a 910B are not rounded.
CREATE MACRO core_time_us(cycles, mhz, blocks, cores, chip_id) AS coalesce(
    CASE WHEN blocks > 0 AND cores > 0 THEN round(cycles / mhz / blocks * ceil(blocks / cores), if(chip_id = 7, 2, 12)) END, 0
);

-- For each thread of `calls`, the stretches in which one call is the innermost. Calls have call_uid, thread_id, start_ns and
-- end_ns. A stretch lasts from `from_ns` until the next one begins, or until its call's end_ns; between calls it has no call.
CREATE MACRO innermost_stretches(calls) AS TABLE
WITH edges AS (
    SELECT
        thread_id,
        unnest([start_ns, end_ns]) AS from_ns,
        unnest([1, -1]) AS step,
        call_uid,
        end_ns
    FROM query_table(calls)
    WHERE end_ns > start_ns
),

-- A call is recorded when it ends, so of two with the same times the later one is outside.
stacked AS (
    SELECT
        *,
        row_number() OVER thread AS position,
        sum(step) OVER thread AS depth,
        coalesce(lead(from_ns) OVER thread > from_ns, TRUE) AS is_last_at_time
    FROM edges
    WINDOW thread AS (PARTITION BY thread_id ORDER BY from_ns, step, end_ns DESC, call_uid DESC ROWS UNBOUNDED PRECEDING)
)

SELECT
    thread_id,
    from_ns,
    last_value(if(step = 1, call_uid, NULL) IGNORE NULLS) OVER same_depth AS call_uid,
    last_value(if(step = 1, end_ns, NULL) IGNORE NULLS) OVER same_depth AS end_ns
FROM stacked
WINDOW same_depth AS (PARTITION BY thread_id, depth ORDER BY position ROWS UNBOUNDED PRECEDING)
QUALIFY is_last_at_time;

-- The call_uid of a row of a raw file. Those of other inputs lie below these, and a capture may have both.
CREATE MACRO raw_call_uid(kind, row_id) AS
list_position(['op', 'queue', 'python', 'gc', 'mstx'], kind) * 1099511627776 + row_id;
