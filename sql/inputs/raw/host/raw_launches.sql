-- One row per launched task, with its batch, its model and the calls around it.
-- version: 1
-- grain: row_id
WITH model_calls AS (
    SELECT
        row_id AS model_call_id,
        item_number AS model_id,
        request_id
    FROM raw_calls
    WHERE level = 'model'
),

-- Each capture of a stream into a graph ends with the stream's destruction, so the k-th one has batch k.
captures AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY device_id, stream_id ORDER BY tick) - 1 AS batch_id
    FROM (SELECT DISTINCT device_id, stream_id, tick, model_id FROM src_raw_captures) AS starts
),

tracks AS (
    SELECT
        t.* EXCLUDE (flip, blocks, ratio, length),
        c.* EXCLUDE (row_id),
        coalesce(b.batch_id, t.flip) AS batch_id,
        -- Only a record of this length has block numbers; that of a SIMT kernel has its grid there.
        CASE WHEN t.length = 40 AND t.task_type <> 'KERNEL_SIMT' THEN t.blocks END AS blocks,
        CASE WHEN t.length = 40 AND t.task_type <> 'KERNEL_SIMT' THEN t.blocks * t.ratio END AS mix_blocks
    FROM src_raw_tracks AS t
    INNER JOIN raw_track_calls AS c USING (row_id)
    LEFT JOIN raw_track_batches AS b USING (row_id)
)

SELECT
    t.* EXCLUDE (model_call_id) REPLACE (nullif(t.kernel_name, '0') AS kernel_name),
    coalesce(m.model_id, CASE WHEN t.tick >= g.tick THEN g.model_id END, no_id()) AS model_id,
    coalesce(m.request_id, -1) AS request_id
FROM tracks AS t
LEFT JOIN model_calls AS m ON t.model_call_id = m.model_call_id
LEFT JOIN captures AS g ON t.device_id = g.device_id AND t.stream_id = g.stream_id AND t.batch_id = g.batch_id
