-- One row per physical stream that belongs to a logical one.
-- version: 1
-- grain: stream_id
SELECT
    NULL::BIGINT AS stream_id,
    NULL::BIGINT AS logic_stream_id
WHERE FALSE
