-- One row per hash of GeHashInfo, for the names of groups. Of several rows with one key, the last wins.
-- version: 1
-- grain: group_hash
-- inline: true
SELECT
    hash_key AS group_hash,
    arg_max(hash_value, row_id) AS group_name
FROM src_hashes
GROUP BY hash_key
