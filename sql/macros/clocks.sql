-- Instants stay integers throughout: a DOUBLE resolves only 256 ns at today's distance from the epoch.

-- Nanoseconds, with their fraction, in `ticks` of a counter that runs at `mhz`.
CREATE MACRO tick_span(ticks, mhz) AS CAST(ticks AS DOUBLE) * 1000 / mhz;

-- The instant of a counter value, given one at which both clocks were read.
CREATE MACRO tick_instant(tick, mhz, anchor_tick, anchor_ns) AS
try(anchor_ns + CAST(tick_span(tick - anchor_tick, mhz) AS BIGINT));

-- What tick_instant rounded away.
CREATE MACRO tick_fraction(tick, mhz, anchor_tick) AS
tick_span(tick - anchor_tick, mhz) - try_cast(tick_span(tick - anchor_tick, mhz) AS BIGINT);

-- The instant of a stored time. The vendor writes 0 or -1 where it has none.
CREATE MACRO instant(stored_ns, offset_ns) AS CASE WHEN stored_ns > 0 THEN stored_ns + offset_ns END;

-- The start of a record, or NULL if the record does not lie within `bounds`, the row of rec_window.
CREATE MACRO start_within(start_ns, duration, bounds) AS
CASE WHEN start_ns >= bounds.first_ns AND start_ns + coalesce(duration, 0e0) <= bounds.last_ns THEN start_ns END;

CREATE MACRO whole_ns(exact_ns) AS CAST(exact_ns AS BIGINT);

-- A record without a start, or with a length that is negative or beyond a year, is set aside and counted in quality.
-- DuckDB leaves a filter with a sum where it is written. It would move a plain one down, and work out each start again for it.
CREATE MACRO is_timed(start_ns, duration) AS
coalesce(start_ns + CAST(duration AS DOUBLE) IS NOT NULL AND duration BETWEEN 0 AND 3.2e16, FALSE);

-- Microseconds in `ticks`, in the vendor's order of operations: its step reports print every digit.
CREATE MACRO tick_us(ticks, mhz) AS CAST(ticks AS DOUBLE) * 1e6 / (mhz * 1e6);

-- The instant of a time that is stored as monotonic milliseconds.
CREATE MACRO ms_instant(stored_ms, offset_ns) AS
CASE WHEN stored_ms BETWEEN 1e-6 AND 1e12 THEN CAST(stored_ms * 1e3 * 1e3 AS BIGINT) + offset_ns END;
