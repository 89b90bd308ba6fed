-- One row per list of an operator's tensors, by its last record. Records with the same thread, time and name continue
-- one list. Lists with the same tensors have the same list_id.
-- version: 1
-- grain: row_id
WITH parts AS (
    SELECT
        row_id,
        thread_id,
        tick,
        name_key,
        -- Hashed twice: the hash of a pair alone is linear, so parts in another order would give the same list_id.
        hash(hash(tensors_id, row_number() OVER (PARTITION BY thread_id, tick, name_key ORDER BY row_id))) AS part_id
    FROM src_raw_tensors
)

SELECT
    max(row_id) AS row_id,
    thread_id,
    tick,
    name_key,
    CAST(bit_xor(part_id) >> 1 AS BIGINT) AS list_id
FROM parts
GROUP BY thread_id, tick, name_key
