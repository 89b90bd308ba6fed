-- How the vendor's files write times, numbers and text.

-- Nanoseconds as microseconds with exactly three places. In two parts: a 128-bit DECIMAL is seven times slower.
CREATE MACRO wall_text(ns) AS CASE WHEN ns IS NOT NULL THEN concat(
    ns // 1000, CASE WHEN ns % 1000 >= 100 THEN '.' WHEN ns % 1000 >= 10 THEN '.0' ELSE '.00' END, ns % 1000
) END;

-- The TAB keeps a spreadsheet from rounding the instant.
CREATE MACRO csv_instant(ns) AS coalesce(wall_text(ns) || chr(9), 'N/A');

-- A number with three places in its shortest form: 0.02, 100.0. The JSON writer is twice as fast as a cast.
CREATE MACRO short_text(three_places) AS CAST(to_json(CAST(three_places AS DOUBLE)) AS VARCHAR);

-- round() scales by 1000 and back, which disturbs the last digits of a double too large to have three places.
CREATE MACRO to_three_places(number) AS CASE WHEN abs(number) < 1e13 THEN round(number, 3) ELSE number END;

-- A number rounded to three places, ties to even. A huge one gets an exponent, as the vendor's does.
CREATE MACRO csv_number(number) AS coalesce(
    CAST(CASE WHEN abs(number) < 1e13 THEN round_even(CAST(number AS DOUBLE), 3) ELSE number END AS VARCHAR), 'N/A'
);

-- A length in nanoseconds, which may have a fraction, as microseconds.
CREATE MACRO csv_us(ns) AS coalesce(short_text(CAST(ns AS BIGINT) / 1000), 'N/A');

-- Text from a capture. A spreadsheet would run a cell that starts with = + - @, TAB or CR.
-- An IN list of this length would become a join, and a join after the sort lets threads write rows out of order.
CREATE MACRO csv_text(words) AS
CASE WHEN list_contains([61, 43, 45, 64, 9, 13], ascii(words)) THEN '''' || words ELSE coalesce(words, 'N/A') END;

-- One cell of a line that is put together by hand. It is too slow for a cell of every kernel.
CREATE MACRO csv_quoted(cell) AS
CASE WHEN regexp_matches(cell, '[",\n\r]') THEN concat('"', replace(cell, '"', '""'), '"') ELSE cell END;

CREATE MACRO csv_cell(words) AS csv_quoted(csv_text(words));

-- Counters are rounded to three places; cycles are whole.
CREATE MACRO csv_counter(number) AS
CASE WHEN number = 0 THEN '0.0' WHEN number IS NULL THEN 'N/A' ELSE short_text(round(number, 3)) END;

CREATE MACRO csv_cycles(number) AS coalesce(CAST(try_cast(number AS BIGINT) AS VARCHAR), CAST(number AS VARCHAR), 'N/A');

-- A number with all its digits.
CREATE MACRO csv_plain(number) AS coalesce(CAST(number AS VARCHAR), 'N/A');

-- The type that the vendor shows for a task.
CREATE MACRO shown_type(core_type, host_type, device_type) AS CASE
    WHEN core_type <> 'N/A' THEN core_type
    WHEN host_type = 'UNKNOWN' AND regexp_full_match(device_type, '[0-9]+') THEN 'Other'
    ELSE coalesce(fallback_type(host_type, device_type), 'N/A')
END;

-- The vendor's cut-off: what starts at or after an instant stays, and so does what spans it.
CREATE MACRO reaches(start_ns, duration, from_ns) AS coalesce(start_ns >= from_ns OR duration > from_ns - start_ns, TRUE);
