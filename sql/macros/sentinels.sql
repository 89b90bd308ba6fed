-- The vendor's ways of saying "none". Record tables keep them; public tables have NULL.

CREATE MACRO no_id() AS CAST(4294967295 AS BIGINT);

CREATE MACRO known_id(id) AS CASE WHEN id >= 0 AND id <> 4294967295 THEN id END;

CREATE MACRO known_count(number) AS CASE WHEN number >= 0 THEN number END;

-- An IN list of five would become a join, which runs even where the column is not read.
CREATE MACRO known_text(word) AS CASE WHEN word NOT IN ('N/A', 'UNKNOWN', 'INVALID_TYPE', 'RESERVED') THEN nullif(word, '') END;
