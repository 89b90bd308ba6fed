-- One row per physical stream in GeLogicStreamInfo. The first row wins.
-- version: 1
-- grain: stream_id
-- into: rec_logic_streams
SELECT
    physic_stream AS stream_id,
    arg_min(logic_stream, row_id) AS logic_stream_id
FROM src_logic_streams
GROUP BY physic_stream
