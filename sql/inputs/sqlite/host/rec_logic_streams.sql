-- One row per physical stream that belongs to a logical one. Of several rows, the first wins.
-- version: 1
-- grain: stream_id
SELECT
    physic_stream AS stream_id,
    arg_min(logic_stream, row_id) AS logic_stream_id
FROM src_logic_streams
GROUP BY physic_stream
