-- One row per row that GeLogicStreamInfo would have.
-- version: 1
-- grain: none
-- into: src_logic_streams
SELECT
    row_id,
    unnest(stream_ids) AS physic_stream,
    logic_stream
FROM src_raw_logic_streams
