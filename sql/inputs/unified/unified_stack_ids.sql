-- One row per call chain, with the first chain that has the same frames. torch_npu writes a new chain for every operator.
-- version: 1
-- grain: callchain_id
WITH chains AS (
    SELECT
        callchain_id,
        sum(hash(xor(hash(frame), hash(hash(depth))))) AS frames_hash
    FROM src_db_frames
    GROUP BY callchain_id
)

SELECT
    callchain_id,
    min(callchain_id) OVER (PARTITION BY frames_hash) AS stack_id
FROM chains
