-- How the vendor's files write times, numbers and text.

-- Nanoseconds as microseconds with exactly three places. Integer arithmetic: formatting a double costs far more.
CREATE MACRO wall_text(ns) AS CAST(CAST(ns AS DECIMAL(19, 0)) * 0.001 AS VARCHAR);

-- The TAB keeps a spreadsheet from rounding the instant.
CREATE MACRO csv_instant(ns) AS coalesce(wall_text(ns) || chr(9), 'N/A');

-- A number with three places in its shortest form: 0.02, 100.0.
CREATE MACRO short_text(three_places) AS CAST(CAST(three_places AS DOUBLE) AS VARCHAR);

-- A number rounded to three places, ties to even.
CREATE MACRO csv_number(number) AS coalesce(short_text(round_even(CAST(number AS DOUBLE), 3)), 'N/A');

-- A length in nanoseconds, which may have a fraction, as microseconds.
CREATE MACRO csv_us(ns) AS coalesce(short_text(CAST(ns AS BIGINT) / 1000), 'N/A');

-- Text from a capture. A spreadsheet would run a cell that starts with = + - @, TAB or CR.
CREATE MACRO csv_text(words) AS
CASE WHEN ascii(words) IN (61, 43, 45, 64, 9, 13) THEN '''' || words ELSE coalesce(words, 'N/A') END;

-- One cell of a line that is put together by hand.
CREATE MACRO csv_quoted(cell) AS
CASE WHEN regexp_matches(cell, '[",\n\r]') THEN '"' || replace(cell, '"', '""') || '"' ELSE cell END;
