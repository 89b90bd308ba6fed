-- One row per hash that can stand in the place of an operator's name.
-- version: 1
-- grain: hash
SELECT
    NULL::VARCHAR AS hash,
    NULL::VARCHAR AS name
WHERE FALSE
