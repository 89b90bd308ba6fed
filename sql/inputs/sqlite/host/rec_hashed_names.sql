-- One row per hash that can stand in the place of an operator's or a group's name. Of several rows, the last wins.
-- version: 1
-- grain: hash
SELECT
    hash_key AS hash,
    arg_max(hash_value, row_id) AS name
FROM src_hashes
GROUP BY hash_key
