-- One row per key of GeHashInfo. The last row wins.
-- version: 1
-- grain: hash
-- into: rec_hashed_names
SELECT
    hash_key AS hash,
    arg_max(hash_value, row_id) AS name
FROM src_hashes
GROUP BY hash_key
